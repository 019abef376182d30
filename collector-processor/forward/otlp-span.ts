// An assembled span in OpenTelemetry's terms, named as its conventions for generative AI say.
import { SpanKind, SpanStatusCode, TraceFlags, type Attributes, type HrTime } from '@opentelemetry/api';
import type { Resource } from '@opentelemetry/resources';
import type { ReadableSpan } from '@opentelemetry/sdk-trace-base';
import { addKnown, isToolError, type Rollup } from '../../schema/rollup';
import { TEXT_FIELDS, type Billed, type Tags, type TextField, type TreeSpan } from '../../schema/turn';
import { VERSION } from '../package';
import type { TextRef } from '../record/text';
import type { UnsentTree } from '../store/forwarding';

const OPERATIONS = { agent: 'invoke_agent', llm_call: 'chat', tool_call: 'execute_tool' } as const;
const TOOL_TEXT_NAMES: Partial<Record<TextField, string>> = {
  input: 'gen_ai.tool.call.arguments',
  result: 'gen_ai.tool.call.result',
};

type Span = TreeSpan<TextRef>;
type Fields = Record<string, string | number | boolean | null | undefined>;

function hrTime(ms: number): HrTime {
  const micros = Math.round(ms * 1000);
  return [Math.floor(micros / 1e6), (micros % 1e6) * 1000];
}

/** The conventions count cached tokens as input, which Turntree does not. */
function usageFields({ model, tokens, costUsd, costEstimated }: Billed): Fields {
  const input = tokens?.input == null ? null : addKnown(tokens.input, addKnown(tokens.cacheRead, tokens.cacheWrite));
  return {
    'gen_ai.request.model': model,
    'gen_ai.usage.input_tokens': input,
    'gen_ai.usage.output_tokens': tokens?.output,
    'gen_ai.usage.cache_read.input_tokens': tokens?.cacheRead,
    'gen_ai.usage.cache_creation.input_tokens': tokens?.cacheWrite,
    'turntree.cost_usd': costUsd,
    'turntree.cost_estimated': costUsd === null ? null : costEstimated,
  };
}

/** Under names of their own, so that a backend that sums usage over spans counts nothing twice. */
function rollupFields(rollup: Rollup): Fields {
  return {
    'turntree.rollup.llm_calls': rollup.llmCalls,
    'turntree.rollup.tool_calls': rollup.toolCalls,
    'turntree.rollup.errors': rollup.errors,
    'turntree.rollup.cost_usd': rollup.costUsd,
    'turntree.rollup.partial': rollup.partial || rollup.costPartial,
  };
}

function kindFields(span: Span): Fields {
  switch (span.kind) {
    case 'agent':
      return {
        'gen_ai.agent.id': span.nativeId,
        'agent.subagent.total_tokens': span.reported?.totalTokens,
        'agent.subagent.total_tool_uses': span.reported?.totalToolUses,
        ...rollupFields(span.rollup),
        ...(span.billed && usageFields(span.billed)),
      };
    case 'llm_call':
      return {
        'gen_ai.response.id': span.responseId,
        'turntree.failed_attempts': span.failedAttempts,
        ...usageFields(span),
      };
    case 'tool_call':
      return {
        'gen_ai.tool.name': span.name,
        'gen_ai.tool.call.id': span.nativeId,
        'turntree.placeholder': span.placeholder,
      };
  }
}

function textFields(span: Span, texts: ReadonlyMap<TextRef, string>): Fields {
  return Object.fromEntries(
    TEXT_FIELDS.map((field) => {
      const ref = (span as Partial<Record<TextField, TextRef | null>>)[field];
      return [(span.kind === 'tool_call' && TOOL_TEXT_NAMES[field]) || `turntree.${field}`, ref && texts.get(ref)];
    }),
  );
}

/** It carries only those of its texts that are in `texts`. */
export function otlpSpan(
  span: Span,
  { turn, agents }: UnsentTree,
  resource: Resource,
  texts: ReadonlyMap<TextRef, string>,
): ReadableSpan {
  const agent = agents.get(span.agentId);
  const tags: Record<keyof Tags, string | undefined> = {
    'agent.vendor': turn.vendor,
    'session.id': turn.sessionId,
    'agent.turn.id': turn.id,
    'agent.role': agent?.role,
    'gen_ai.agent.name': agent?.name,
    'evalkit.attribution': span.attribution,
  };
  const fields: Fields = {
    ...tags,
    'gen_ai.operation.name': OPERATIONS[span.kind],
    'gen_ai.conversation.id': turn.sessionId,
    'turntree.outcome': span.outcome,
    'turntree.user': turn.user,
    'turntree.team': turn.team,
    'turntree.repository': turn.repository,
    'turntree.branch': turn.branch,
    ...kindFields(span),
    ...textFields(span, texts),
  };
  const context = { traceId: turn.id, traceFlags: TraceFlags.SAMPLED };
  const end = Math.max(span.start, span.end ?? turn.end);
  const failed = span.kind === 'tool_call' ? isToolError(span.outcome) : span.outcome === 'error';
  return {
    name: `${OPERATIONS[span.kind]} ${span.name}`,
    kind: span.kind === 'llm_call' ? SpanKind.CLIENT : SpanKind.INTERNAL,
    spanContext: () => ({ ...context, spanId: span.id }),
    parentSpanContext: span.parentId ? { ...context, spanId: span.parentId } : undefined,
    startTime: hrTime(span.start),
    endTime: hrTime(end),
    duration: hrTime(end - span.start),
    ended: true,
    status: failed ? { code: SpanStatusCode.ERROR, message: span.outcome } : { code: SpanStatusCode.UNSET },
    attributes: Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null)) as Attributes,
    resource,
    instrumentationScope: { name: 'turntree', version: VERSION },
    links: [],
    events: [],
    droppedAttributesCount: 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
  };
}
