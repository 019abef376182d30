// A turn or a subagent in the frame that Grafana's trace view reads.
import { createDataFrame, FieldType, type DataFrame, type TraceKeyValuePair, type TraceSpanRow } from '@grafana/data';
import type { Span, TurnReply } from '../../../schema/api';
import { ATTRIBUTIONS, agentTitle, evidenceOf } from '../../turn/model/labels';
import { hasFailed, scopeOf, type Node, type Scope, type ShownAgent } from '../../turn/model/scope';

const STATUS_CODE = { unset: 0, ok: 1, error: 2 };

const FIELD_TYPES = {
  traceID: FieldType.string,
  spanID: FieldType.string,
  parentSpanID: FieldType.string,
  operationName: FieldType.string,
  serviceName: FieldType.string,
  serviceTags: FieldType.other,
  startTime: FieldType.number,
  duration: FieldType.number,
  tags: FieldType.other,
  kind: FieldType.string,
  statusCode: FieldType.number,
  statusMessage: FieldType.string,
  warnings: FieldType.other,
} satisfies Partial<Record<keyof TraceSpanRow, FieldType>>;

/** What is unknown is left out. */
function pairs(attributes: Record<string, unknown>): TraceKeyValuePair[] {
  return Object.entries(attributes).flatMap(([key, value]) => (value == null ? [] : [{ key, value }]));
}

/** A model call's own usage, or the rollup of an agent's own calls. */
function usageTags(span: Span): Record<string, unknown> {
  if (span.kind === 'tool_call') return {};
  const { tokens, costUsd, costEstimated } = span.kind === 'agent' ? span.rollup : span;
  return {
    'tokens.input': tokens?.input,
    'tokens.output': tokens?.output,
    'tokens.cache_read': tokens?.cacheRead,
    'tokens.cache_write': tokens?.cacheWrite,
    'cost.usd': costUsd,
    'cost.estimated': costEstimated || null,
  };
}

function ownTags(span: Span): Record<string, unknown> {
  if (span.kind === 'llm_call') return { model: span.model, failed_attempts: span.failedAttempts || null };
  if (span.kind === 'tool_call') return { input: span.input, placeholder: span.placeholder };
  const { llmCalls, toolCalls, errors, partial, costPartial } = span.rollup;
  return {
    llm_calls: llmCalls,
    tool_calls: toolCalls,
    errors,
    partial: partial || costPartial || null,
    description: span.description,
    prompt: span.prompt,
    'agent.subagent.total_tokens': span.reported?.totalTokens,
    'agent.subagent.total_tool_uses': span.reported?.totalToolUses,
  };
}

function rowOf({ span, parent }: Node, { turn, byId, end }: Scope): TraceSpanRow {
  const { version, user, team, repository, branch } = turn;
  const isLaunched = span.kind === 'agent' && span.role === 'subagent';
  // The trace view draws all nesting alike, so the name says when it is not the vendor's own.
  const isSynthesised = isLaunched ? span.attribution !== 'native' : span.kind === 'tool_call' && span.placeholder;
  const name = span.kind === 'agent' ? 'agent' : span.name;
  return {
    traceID: turn.id,
    spanID: span.id,
    parentSpanID: parent?.span.id,
    operationName: isSynthesised && isLaunched ? `${name} (${ATTRIBUTIONS[span.attribution].label})` : name,
    serviceName: agentTitle(byId.get(span.agentId)!.span as ShownAgent),
    serviceTags: pairs({ 'agent.version': version, user, team, repository, branch }),
    startTime: span.start,
    duration: (span.end ?? (span.outcome === 'open' ? end : span.start)) - span.start,
    tags: pairs({ ...span.attributes, status: span.status, ...usageTags(span), ...ownTags(span), result: span.result }),
    kind: span.kind === 'llm_call' ? 'client' : 'internal',
    statusCode: STATUS_CODE[hasFailed(span) ? 'error' : span.status === 'ok' ? 'ok' : 'unset'],
    statusMessage: span.error,
    warnings: [...(isSynthesised ? [evidenceOf(span)] : []), ...(parent ? [] : turn.gaps.map((gap) => gap.message))],
  };
}

export function traceFrame(turn: TurnReply, agentId?: string): DataFrame {
  const scope = scopeOf(turn, turn.spans, agentId);
  if (!scope) throw new Error(`Turn ${turn.id} has no agent with the id ${agentId}.`);
  const rows = scope.nodes.map((node) => rowOf(node, scope));
  return createDataFrame({
    name: 'trace',
    meta: { preferredVisualisationType: 'trace', custom: { turnId: turn.id, agentId } },
    fields: Object.entries(FIELD_TYPES).map(([name, type]) => ({
      name,
      type,
      values: rows.map((row) => row[name as keyof TraceSpanRow]),
    })),
  });
}
