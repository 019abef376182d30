// How an assembled turn becomes rows of `spans`, `agents` and `turns`.
import { errorsIn, unknownRollup, type Rollup } from '../../schema/rollup';
import { TEXT_FIELDS, type AgentSpan, type TreeSpan, type Turn } from '../../schema/turn';
import type { AssembledTurn } from '../assemble/assemble';
import type { Row } from '../assemble/tree';
import { digest, type TextRef } from '../record/text';
import { formatCells } from './tsv';

const CONTEXT = ['vendor', 'session_id', 'user', 'team', 'repository', 'branch'];
const AGENT = ['role', 'agent_name', 'attribution'];
const VERDICTS = ['findings', 'ratings'];
const FIGURES = [
  ...['start', 'end', 'outcome', 'llm_calls', 'tool_calls', 'tool_errors', 'api_errors'],
  ...['input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens'],
  ...['cost_usd', 'cost_estimated', 'cost_partial', 'partial'],
];

/** In the order of writing. */
export const DERIVED_TABLES = {
  spans: {
    key: ['turn_id', 'id'],
    columns: [...CONTEXT, ...AGENT, ...FIGURES, 'kind', 'agent_id', 'model', 'tool', 'record_ids', 'doc'],
  },
  agents: {
    key: ['turn_id', 'id'],
    columns: [...CONTEXT, ...AGENT, ...FIGURES, ...VERDICTS, 'native_id', 'description_id', 'transcript_path'],
  },
  turns: {
    key: ['id'],
    columns: [
      ...CONTEXT,
      ...FIGURES,
      ...VERDICTS,
      'models',
      'subagent_types',
      'trace_ids',
      'text_ids',
      'keys',
      'log_claims',
      'doc',
    ],
  },
} as const;

export type DerivedTable = keyof typeof DERIVED_TABLES;

export interface DerivedRow {
  table: DerivedTable;
  /** The key columns, joined by a tab. */
  key: string;
  digest: string;
  /** The other columns, as part of a line. Made only for a row that has changed. */
  cells(): string;
}

function figures(start: number, end: number, outcome: string, rollup: Rollup): string {
  const { llmCalls, toolCalls, toolErrors, apiErrors, tokens, costUsd, costEstimated, costPartial, partial } = rollup;
  // A figure that its column cannot hold would fail the whole insert.
  const cost = costUsd === null ? null : Math.min(costUsd, 999_999_999).toFixed(9);
  return (
    formatCells([start, end, outcome, llmCalls, toolCalls, toolErrors, apiErrors]) +
    formatCells([tokens.input, tokens.output, tokens.cacheRead, tokens.cacheWrite]) +
    formatCells([cost, costEstimated, costPartial, partial])
  );
}

/** What one row adds to its agent's rollup. */
function shareOf({ span, agent }: Row): Rollup {
  const share = unknownRollup();
  const billed = span.kind === 'llm_call' ? span : span.kind === 'agent' ? span.billed : undefined;
  if (span.kind === 'llm_call') [share.llmCalls, share.apiErrors] = [Number(span.tokens !== null), errorsIn(span)];
  if (span.kind === 'tool_call') [share.toolCalls, share.toolErrors] = [Number(!span.placeholder), errorsIn(span)];
  if (span.kind === 'agent') share.partial = agent.rollup.partial;
  if (billed) {
    share.tokens = billed.tokens ?? share.tokens;
    share.costUsd = billed.costUsd;
    share.costEstimated = billed.costEstimated;
    share.costPartial = billed.tokens !== null && billed.costUsd === null;
  }
  return share;
}

function spanCells(row: Row, doc: string): string {
  const { span, agent } = row;
  const model = span.kind === 'llm_call' ? span.model : span.kind === 'agent' ? span.billed?.model : '';
  const tool = span.kind === 'tool_call' && !span.placeholder ? span.name : '';
  return (
    formatCells([agent.role, agent.name, span.attribution]) +
    figures(span.start, span.end ?? span.start, span.outcome, shareOf(row)) +
    formatCells([span.kind, agent.id, model ?? '', tool, row.origins.map((origin) => origin.id), doc])
  );
}

function agentCells(agent: AgentSpan<TextRef>, lastActivity: number): string {
  const findings = [...new Set(agent.findings?.map(({ kind }) => kind))];
  const ratings = agent.feedback?.map(({ rating }) => rating) ?? [];
  return (
    formatCells([agent.role, agent.name, agent.attribution]) +
    figures(agent.start, lastActivity, agent.outcome, agent.rollup) +
    formatCells([findings, ratings, agent.nativeId ?? '', agent.description ?? '', agent.transcriptPath ?? ''])
  );
}

export function textRefsIn(spans: Iterable<TreeSpan<TextRef>>): TextRef[] {
  const refs = new Set<TextRef>();
  for (const span of spans) {
    for (const field of TEXT_FIELDS) {
      const ref = (span as Partial<Record<typeof field, TextRef | null>>)[field];
      if (ref) refs.add(ref);
    }
  }
  return [...refs];
}

function contextCells({ vendor, sessionId, user, team, repository, branch }: Turn<TextRef>): string {
  return formatCells([vendor, sessionId, user ?? '', team ?? '', repository ?? '', branch ?? '']);
}

export function derivedRows({ turn, rows, keys, logClaims }: AssembledTurn): DerivedRow[] {
  const context = contextCells(turn);
  const lastActivity = new Map<string, number>();
  const derived: DerivedRow[] = [];

  for (const row of rows) {
    const { span, agent, origins } = row;
    const doc = JSON.stringify(span);
    lastActivity.set(agent.id, Math.max(lastActivity.get(agent.id) ?? 0, span.end ?? span.start));
    derived.push({
      table: 'spans',
      key: `${turn.id}\t${span.id}`,
      digest: digest(context + agent.role + agent.name + origins.length + doc),
      cells: () => context + spanCells(row, doc),
    });
  }
  // A turn's digest covers its spans, so its version moves whenever one of them does.
  const spanDigests = derived.map((row) => row.digest).join('');

  rows.forEach(({ span }, i) => {
    if (span.kind !== 'agent') return;
    const last = lastActivity.get(span.id)!;
    const { key, digest: spanDigest } = derived[i]!;
    derived.push({
      table: 'agents',
      key,
      digest: digest(spanDigest + last),
      cells: () => context + agentCells(span, last),
    });
  });

  const [doc, claims] = [JSON.stringify(turn), JSON.stringify(logClaims)];
  derived.push({
    table: 'turns',
    key: turn.id,
    digest: digest(doc + claims + keys.join() + spanDigests),
    cells: () =>
      context +
      figures(turn.start, turn.end, turn.outcome, turn) +
      formatCells([turn.findings, turn.ratings, turn.models, turn.subagentTypes, turn.traceIds]) +
      formatCells([textRefsIn(rows.map((row) => row.span)), keys, claims, doc]),
  });
  return derived;
}
