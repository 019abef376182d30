// A made-up turn. Its resource marks it as a probe, so the collector assembles it in memory and stores nothing.
import { randomBytes } from 'node:crypto';
import type { JsonObject } from '../../../schema/json';
import type { TreeSpan, Turn } from '../../../schema/turn';

export interface ProbeReply {
  turns: { turn: Turn; spans: TreeSpan[] }[];
}

const TOKENS = { input: 100, output: 20 };
const agent = (name: string): JsonObject => ({ 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.agent.name': name });
const MODEL_CALL = {
  'gen_ai.operation.name': 'chat',
  'gen_ai.request.model': 'probe',
  'gen_ai.usage.input_tokens': TOKENS.input,
  'gen_ai.usage.output_tokens': TOKENS.output,
};

/** Each with the index of its parent. */
const SPANS: [parent: number | undefined, attributes: JsonObject][] = [
  [undefined, agent('main')],
  [0, MODEL_CALL],
  [0, { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'delegate' }],
  [2, agent('helper')],
  [3, MODEL_CALL],
];

export function probeRequest(id: string): JsonObject {
  const traceId = randomBytes(16).toString('hex');
  const spanIds = SPANS.map(() => randomBytes(8).toString('hex'));
  const now = Date.now();
  const spans = SPANS.map(([parent, attributes], i) => ({
    traceId,
    spanId: spanIds[i],
    parentSpanId: parent === undefined ? undefined : spanIds[parent],
    name: attributes['gen_ai.operation.name'],
    startTimeUnixNano: `${now - 100 + i}000000`,
    endTimeUnixNano: `${now - i}000000`,
    attributes: keyValues({ ...attributes, 'gen_ai.conversation.id': id }),
  }));
  const resource = { attributes: keyValues({ 'service.name': 'turntree-doctor', 'turntree.probe': id }) };
  return { resourceSpans: [{ resource, scopeSpans: [{ spans }] }] };
}

function keyValues(attributes: JsonObject): JsonObject[] {
  return Object.entries(attributes).map(([key, value]) => ({
    key,
    value: typeof value === 'number' ? { intValue: value } : { stringValue: value },
  }));
}

export function isExact({ turns }: ProbeReply): boolean {
  const [only] = turns;
  if (!only || turns.length > 1) return false;
  const { subagents, llmCalls, toolCalls, tokens } = only.turn;
  const sumsAreRight = tokens?.input === 2 * TOKENS.input && tokens.output === 2 * TOKENS.output;
  return only.spans.length === SPANS.length && subagents === 1 && llmCalls === 2 && toolCalls === 1 && sumsAreRight;
}
