// The requests behind charts and tables: GET figures, series, runs and dimensions/{name}.
import { FINDINGS, RATINGS } from './evaluation';
import type { Rollup } from './rollup';
import type { Attribution, Context, Role, Status } from './turn';

/** What figures can be grouped and filtered by, with labels. */
export const DIMENSIONS = {
  vendor: 'Vendor',
  role: 'Role',
  agent: 'Agent',
  model: 'Model',
  tool: 'Tool',
  user: 'User',
  team: 'Team',
  repository: 'Repository',
  branch: 'Branch',
  finding: 'Finding',
  feedback: 'Feedback',
} as const;

export type Dimension = keyof typeof DIMENSIONS;
export const DIMENSION_NAMES = Object.keys(DIMENSIONS) as Dimension[];

/** Stands for "has no value" in filters and labels. */
export const NO_VALUE = '(none)';

const VALUE_LABELS = new Map<string, Map<string, string>>([
  ['finding', new Map(Object.entries(FINDINGS))],
  ['feedback', new Map(Object.entries(RATINGS))],
]);

/** How a filter's value reads. Most are names, which stay as they are. */
export function valueLabel(filter: string, value: string): string {
  return VALUE_LABELS.get(filter)?.get(value) ?? value;
}

export type Unit = 'usd' | 'tokens' | 'count' | 'ratio' | 'ms';

export interface MetricInfo {
  label: string;
  unit: Unit;
  /** It adds up over time, so it is 0 when nothing happened. */
  additive?: true;
  /** What it is made of, where that can be missing or estimated. */
  from?: 'cost' | 'usage';
}

const metrics = {
  cost: { label: 'Cost', unit: 'usd', additive: true, from: 'cost' },
  tokens: { label: 'Tokens', unit: 'tokens', additive: true, from: 'usage' },
  inputTokens: { label: 'Input tokens', unit: 'tokens', additive: true, from: 'usage' },
  outputTokens: { label: 'Output tokens', unit: 'tokens', additive: true, from: 'usage' },
  cacheReadTokens: { label: 'Cache read tokens', unit: 'tokens', additive: true, from: 'usage' },
  cacheWriteTokens: { label: 'Cache write tokens', unit: 'tokens', additive: true, from: 'usage' },
  cacheHitRate: { label: 'Cache hit rate', unit: 'ratio' },
  llmCalls: { label: 'Model calls', unit: 'count', additive: true, from: 'usage' },
  toolCalls: { label: 'Tool calls', unit: 'count', additive: true },
  errors: { label: 'Errors', unit: 'count', additive: true },
  toolErrors: { label: 'Tool errors', unit: 'count', additive: true },
  apiErrors: { label: 'API errors', unit: 'count', additive: true },
  toolErrorRate: { label: 'Tool error rate', unit: 'ratio' },
  runs: { label: 'Runs', unit: 'count', additive: true },
  errorRate: { label: 'Error rate', unit: 'ratio' },
  runsWithFindings: { label: 'Runs with findings', unit: 'count', additive: true },
  thumbsUp: { label: 'Thumbs up', unit: 'count', additive: true },
  thumbsDown: { label: 'Thumbs down', unit: 'count', additive: true },
  turns: { label: 'Turns', unit: 'count', additive: true },
  sessions: { label: 'Sessions', unit: 'count' },
  users: { label: 'Users', unit: 'count' },
  costP50: { label: 'Median cost', unit: 'usd', from: 'cost' },
  costP95: { label: 'p95 cost', unit: 'usd', from: 'cost' },
  durationP50: { label: 'Median duration', unit: 'ms' },
  durationP95: { label: 'p95 duration', unit: 'ms' },
  durationP99: { label: 'p99 duration', unit: 'ms' },
  llmDurationP50: { label: 'Median model call', unit: 'ms' },
  llmDurationP95: { label: 'p95 model call', unit: 'ms' },
  toolDurationP50: { label: 'Median tool call', unit: 'ms' },
  toolDurationP95: { label: 'p95 tool call', unit: 'ms' },
} satisfies Record<string, MetricInfo>;

export type Metric = keyof typeof metrics;
export const METRICS: Record<Metric, MetricInfo> = metrics;
export const METRIC_NAMES = Object.keys(METRICS) as Metric[];

export const TOKEN_METRICS: Metric[] = ['inputTokens', 'outputTokens', 'cacheReadTokens', 'cacheWriteTokens'];

export const MAX_POINTS = 1000;
export const DEFAULT_ROWS = 100;
export const DEFAULT_SERIES = 10;
export const MAX_SERIES = 100;

/** Each may be given several times, and then matches any of its values. */
export type Filters = Partial<Record<Dimension, string[]>>;

/** `from` is included and `to` is not. */
export interface Scope extends Filters {
  from?: number;
  to?: number;
}

/** GET figures */
export interface FiguresQuery extends Scope {
  /** The first one ranks the groups. */
  metric: Metric[];
  groupBy?: Dimension[];
  /** Groups past this many are given as one. */
  limit?: number;
}

export type Marks = Pick<Rollup, 'costEstimated' | 'costPartial' | 'partial'>;

export interface Group<Value> extends Marks {
  /** A value for each of `groupBy`, in order. Null for the group that holds all those past the limit. */
  keys: (string | null)[] | null;
  values: Partial<Record<Metric, Value>>;
}

export type FiguresRow = Group<number | null>;

export interface FiguresReply {
  rows: FiguresRow[];
}

/** GET series */
export interface SeriesQuery extends FiguresQuery {
  from: number;
  to: number;
  /** The least width of an interval, in ms. */
  step?: number;
  /** An IANA name. Days begin at its midnight. The default is UTC. */
  timeZone?: string;
}

export interface SeriesReply {
  step: number;
  /** Where each interval starts. */
  times: number[];
  series: Group<(number | null)[]>[];
}

export const RUN_SORTS = ['newest', 'cost', 'tokens', 'duration', 'errors'] as const;
export type RunSort = (typeof RUN_SORTS)[number];

/** GET runs */
export interface RunsQuery extends Scope {
  sort?: RunSort;
  hasErrors?: boolean;
  turn?: string;
  limit?: number;
}

/** One run of an agent, with the rollup of its own calls. */
export interface Run extends Context, Rollup {
  id: string;
  turnId: string;
  sessionId: string;
  vendor: string;
  role: Role;
  name: string;
  description: string | null;
  attribution: Attribution;
  start: number;
  durationMs: number;
  status: Status;
}

export interface RunsReply {
  runs: Run[];
}

/** GET dimensions/{name}, which takes a `Scope`. */
export interface ValuesReply {
  /** In alphabetical order, with `NO_VALUE` first if some rows have none. */
  values: string[];
}

/** Why the values of these metrics are not exact. */
export function caveatsOf(metrics: readonly Metric[], marks: Marks): { estimated: boolean; partial: boolean } {
  const sources = metrics.map((metric) => METRICS[metric].from);
  const priced = sources.includes('cost');
  return {
    estimated: priced && marks.costEstimated,
    partial: (priced && marks.costPartial) || (sources.some(Boolean) && marks.partial),
  };
}

export const THE_REST = '(all others)';

export function keyLabel({ keys }: Group<unknown>, index: number): string {
  return keys ? (keys[index] ?? NO_VALUE) : THE_REST;
}

export function groupLabel({ keys }: Group<unknown>): string {
  return keys ? keys.map((key) => key ?? NO_VALUE).join(' / ') : THE_REST;
}
