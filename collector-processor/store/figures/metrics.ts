// Each metric as an aggregate over the rows that `rows.ts` selects.
import type { Metric } from '../../../schema/figures';

/** The rows that a metric reads. Only those are selected, so a group appears only if it has some. */
export type RowKind = 'usage' | 'tool' | 'run' | 'finding';

interface MetricSql {
  reads: RowKind[];
  sql: string;
}

const usage = (sql: string): MetricSql => ({ reads: ['usage'], sql });
const tool = (sql: string): MetricSql => ({ reads: ['tool'], sql });
const run = (sql: string): MetricSql => ({ reads: ['run'], sql });

const ratio = (part: string, whole: string): string => `${part} / nullIf(${whole}, 0)`;
const percentile = (level: number, value: string, condition: string): string =>
  `quantileExactInclusive(${level})(if(${condition}, toFloat64(${value}), NULL))`;

/** The sum of the columns that are known, or null if none is. */
export function knownSum(columns: string[]): string {
  return `if(coalesce(${columns.join()}) IS NULL, NULL, ${columns.map((column) => `ifNull(${column}, 0)`).join(' + ')})`;
}

export const TOKEN_COLUMNS = ['input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens'];

/** Calls that do not report cache reads say nothing of the hit rate. */
const PROMPT_TOKENS = 'sum(cache_read_tokens + ifNull(input_tokens, 0) + ifNull(cache_write_tokens, 0))';
const ENDED_RUN = "kind = 'run' AND ended";
const callDuration = (level: number, kind: string): string =>
  percentile(level, 'duration', `kind = '${kind}' AND duration > 0`);

export const METRIC_SQL: Record<Metric, MetricSql> = {
  cost: usage('sum(cost_usd)'),
  tokens: usage(knownSum(TOKEN_COLUMNS.map((column) => `sum(${column})`))),
  inputTokens: usage('sum(input_tokens)'),
  outputTokens: usage('sum(output_tokens)'),
  cacheReadTokens: usage('sum(cache_read_tokens)'),
  cacheWriteTokens: usage('sum(cache_write_tokens)'),
  cacheHitRate: usage(ratio('sum(cache_read_tokens)', PROMPT_TOKENS)),
  llmCalls: usage('sum(billed_calls)'),
  toolCalls: tool('sum(tool_calls)'),
  errors: { reads: ['usage', 'tool'], sql: 'sum(tool_errors + api_errors)' },
  toolErrors: tool('sum(tool_errors)'),
  apiErrors: usage('sum(api_errors)'),
  toolErrorRate: tool(ratio('sum(tool_errors)', 'sum(tool_calls)')),
  runs: run("countIf(kind = 'run')"),
  errorRate: run(ratio("countIf(kind = 'run' AND run_erred)", "countIf(kind = 'run')")),
  runsWithFindings: { reads: ['run', 'finding'], sql: "countIf(kind = 'run' AND run_found)" },
  thumbsUp: run("sumIf(run_ups, kind = 'run')"),
  thumbsDown: run("sumIf(run_downs, kind = 'run')"),
  turns: run("countIf(kind = 'run' AND role = 'main')"),
  sessions: run('uniqExact(run_session)'),
  users: run("nullIf(uniqExactIf(user, kind = 'run' AND user != ''), 0)"),
  costP50: run(percentile(0.5, 'run_cost', ENDED_RUN)),
  costP95: run(percentile(0.95, 'run_cost', ENDED_RUN)),
  durationP50: run(percentile(0.5, 'duration', ENDED_RUN)),
  durationP95: run(percentile(0.95, 'duration', ENDED_RUN)),
  durationP99: run(percentile(0.99, 'duration', ENDED_RUN)),
  llmDurationP50: usage(callDuration(0.5, 'llm_call')),
  llmDurationP95: usage(callDuration(0.95, 'llm_call')),
  toolDurationP50: tool(callDuration(0.5, 'tool_call')),
  toolDurationP95: tool(callDuration(0.95, 'tool_call')),
};
