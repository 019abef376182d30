import type { Span, TranscriptStep } from '../../../schema/api';
import { inTreeOrder } from '../../../schema/tree';
import type { ShownAgent, ShownSpan } from './scope';

/** A transcript's clock and the telemetry's may differ by this much for one step. */
const CLOCK_SLACK_MS = 1000;

/** Adds what an agent's transcript knows and its stored spans do not. Stored texts win, and no rollup changes. */
export function withTranscript(
  spans: readonly Span[],
  agentId: string,
  steps: readonly TranscriptStep[],
): readonly ShownSpan[] {
  const agent = spans.find((span) => span.id === agentId);
  if (agent?.kind !== 'agent' || !steps.length) return spans;

  const calls = steps.filter((step) => step.kind !== 'prompt');
  const stored = spans.filter((span) => span.agentId === agentId && span.kind !== 'agent');
  const spanOf = pairUp(calls, stored);
  const shown = new Map<string, ShownSpan>(spans.map((span) => [span.id, span]));
  let time = agent.start;
  calls.forEach((step, index) => {
    const span = spanOf.get(step);
    time = span?.start ?? step.start ?? step.end ?? time;
    const next = span ? filled(span, step) : stepSpan(step, index, agent, time);
    shown.set(next.id, next);
  });

  const task = steps.find((step) => step.kind === 'prompt');
  const last = calls.at(-1);
  const reply = agent.status !== 'running' && last?.kind === 'llm_call' ? last.result : null;
  shown.set(agentId, filled(agent, { input: task?.input ?? task?.result ?? null, result: reply }));
  return inTreeOrder(shown.values());
}

/** Pairs by the vendor's ids. A step that is left over pairs with a like call that is left over and ran at the same time. */
function pairUp(steps: readonly TranscriptStep[], spans: readonly Span[]): Map<TranscriptStep, Span> {
  const byId = new Map<string | undefined, Span>();
  for (const span of spans) {
    byId.set(span.nativeId, span);
    if (span.kind === 'llm_call') byId.set(span.responseId, span);
  }
  byId.delete(undefined);
  const pairs = new Map<TranscriptStep, Span>();
  for (const step of steps) {
    const span = byId.get(step.nativeId);
    if (span?.kind === step.kind) pairs.set(step, span);
  }

  const paired = new Set(pairs.values());
  const sortOf = ({ kind, name, status }: Span | TranscriptStep): string =>
    `${kind} ${kind === 'llm_call' ? status === 'error' : name}`;
  const latestFirst = new Map<string, Span[]>(spans.map((span) => [sortOf(span), []]));
  for (const span of spans.toReversed()) {
    if (!paired.has(span)) latestFirst.get(sortOf(span))!.push(span);
  }
  for (const step of steps) {
    const waiting = latestFirst.get(sortOf(step));
    if (pairs.has(step) || !waiting) continue;
    const [from, to] = [step.start ?? step.end ?? -Infinity, step.end ?? step.start ?? Infinity];
    while (waiting.length && (waiting.at(-1)!.end ?? Infinity) < from - CLOCK_SLACK_MS) waiting.pop();
    const span = waiting.at(-1);
    if (span && span.start <= to + CLOCK_SLACK_MS) pairs.set(step, waiting.pop()!);
  }
  return pairs;
}

function filled(span: Span, { input, result }: Pick<TranscriptStep, 'input' | 'result'>): ShownSpan {
  const texts = {
    ...(span.result === null && result !== null && { result }),
    ...(span.kind === 'tool_call' && span.input === null && input !== null && { input }),
    ...(span.kind === 'agent' && span.prompt === null && input !== null && { prompt: input }),
  };
  return Object.keys(texts).length ? { ...span, ...texts, transcript: 'text' } : span;
}

function stepSpan(step: TranscriptStep, index: number, agent: ShownAgent, start: number): ShownSpan {
  const { name, nativeId, status, input, result } = step;
  const span = {
    // Padded, because steps that start together are ordered by id.
    id: `step-${String(index).padStart(7, '0')}`,
    parentId: agent.id,
    agentId: agent.id,
    name,
    nativeId,
    start,
    end: step.end === null ? null : Math.max(step.end, start),
    status,
    outcome: status === 'running' || status === 'abandoned' ? ('open' as const) : status,
    attribution: 'hooks' as const,
    evidence: 'Read from the transcript. Telemetry lacks this step, so it is in no count.',
    attributes: { ...agent.attributes, 'evalkit.attribution': 'hooks' as const },
    result,
    transcript: 'step' as const,
  };
  if (step.kind === 'tool_call') return { ...span, kind: 'tool_call', input };
  return {
    ...span,
    kind: 'llm_call',
    model: name,
    tokens: null,
    costUsd: null,
    costEstimated: false,
    failedAttempts: 0,
  };
}
