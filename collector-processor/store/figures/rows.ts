// The rows that metrics are aggregated over: calls, which carry the sums, and runs, which carry counts and marks.
import type { Dimension } from '../../../schema/figures';
import { RUN_FINDINGS, WENT_SILENT } from '../timed-findings';
import { TOKEN_COLUMNS, type RowKind } from './metrics';
import { allOf, callsWith, COLUMNS, multiplies, OVERLAPS_RANGE, RUN_ERRED, runsWith, STARTS_IN_RANGE } from './scope';

const LACKS_TOKENS = `coalesce(${TOKEN_COLUMNS.join()}) IS NULL`;

/** A run's calls cannot tell "used nothing" from "not known", so the run adds the zero. */
const zeroOnly = (column: string): string => `if(${column} = 0, ${column}, NULL)`;

/** Each column as a call gives it, and as a run does. */
const SHARED: Record<string, [call: string, run: string]> = {
  time: ['start', 'greatest(start, {from:Float64})'],
  // A run that began before the range is not counted, but its marks still hold for its calls within it.
  kind: ['kind', "toLowCardinality(if(start >= {from:Float64}, 'run', 'earlier run'))"],
  role: ['role', 'role'],
  user: ['user', 'user'],
  duration: ['end - start', 'end - start'],
  billed_calls: ['nullIf(llm_calls, 0)', zeroOnly('llm_calls')],
  ...Object.fromEntries([...TOKEN_COLUMNS, 'cost_usd'].map((column) => [column, [column, zeroOnly(column)]])),
  ...Object.fromEntries(['tool_calls', 'tool_errors', 'api_errors'].map((column) => [column, [column, '0']])),
  ended: ['0', "outcome != 'open'"],
  run_erred: ['0', RUN_ERRED],
  run_found: ['0', 'has_findings'],
  run_ups: ['0', "countEqual(ratings, 'up')"],
  run_downs: ['0', "countEqual(ratings, 'down')"],
  run_cost: ['NULL', 'cost_usd'],
  run_session: ['NULL', 'if(start >= {from:Float64}, session_id, NULL)'],
};

const IS_PARTIAL = `partial OR (${WENT_SILENT})`;

const MARKS = {
  call: { estimated: 'cost_estimated', unpriced: 'cost_partial', incomplete: '0' },
  run: { estimated: '0', unpriced: 'cost_usd IS NULL', incomplete: `${IS_PARTIAL} OR ${LACKS_TOKENS}` },
  /** For when no call is read. */
  wholeRun: { estimated: 'cost_estimated', unpriced: 'cost_partial OR cost_usd IS NULL', incomplete: IS_PARTIAL },
};

const CALLS: Partial<Record<RowKind, string>> = {
  usage: `kind = 'llm_call' OR (kind = 'agent' AND (cost_usd IS NOT NULL OR NOT ${LACKS_TOKENS}))`,
  tool: "tool != ''",
};

const TELLS_MORE_THAN_ITS_CALLS = `ifNull(cost_usd, 0) = 0 OR llm_calls = 0 OR ${IS_PARTIAL} OR ${LACKS_TOKENS}`;

export interface RowSelection {
  reads: ReadonlySet<RowKind>;
  /** They become the columns `key0`, `key1` and so on. */
  groupBy: readonly Dimension[];
  /** All that `groupBy` and `conditions` refer to. */
  dimensions: readonly Dimension[];
  conditions: readonly string[];
}

/** Names are given outside, where they cannot shadow the columns that they are made from. */
function selectAs(columns: [name: string, sql: string][], source: string): string {
  const [inner, outer] = [
    columns.map(([, sql], i) => `${sql} AS c${i}`),
    columns.map(([name], i) => `c${i} AS ${name}`),
  ];
  return `SELECT ${outer.join()} FROM (SELECT ${inner.join()} FROM ${source})`;
}

export function selectRows({ reads, groupBy, dimensions, conditions }: RowSelection): string {
  const keys = groupBy.map((dimension, i): [string, string] => [`key${i}`, COLUMNS[dimension]]);
  const columns = (side: 0 | 1, marks: Record<string, string>): [string, string][] => [
    ...keys,
    ...Object.entries(SHARED).map(([name, sides]): [string, string] => [name, sides[side]]),
    ...Object.entries(marks),
  ];
  const parts: string[] = [];
  const once = `LIMIT 1 BY ${['turn_id', 'id', ...new Set(keys.map(([, column]) => column))].join()}`;

  const calls = [...reads].flatMap((kind) => CALLS[kind] ?? []);
  if (calls.length) {
    const own = [STARTS_IN_RANGE, calls.join(' OR ')];
    const joined = callsWith(dimensions, allOf(own));
    const source = joined
      ? `${joined} WHERE ${allOf(conditions)} ${once}`
      : `spans FINAL WHERE ${allOf([...own, ...conditions])}`;
    parts.push(selectAs(columns(0, MARKS.call), source));
  }

  const runs = [
    ...(reads.has('run') ? [STARTS_IN_RANGE] : []),
    ...(reads.has('usage') ? [allOf([OVERLAPS_RANGE, TELLS_MORE_THAN_ITS_CALLS])] : []),
  ];
  if (runs.length) {
    const found = `${reads.has('finding') ? `notEmpty(${RUN_FINDINGS})` : '0'} AS has_findings`;
    const rows = runsWith(dimensions, `(${runs.join(') OR (')})`, [found]);
    const source = `${rows} WHERE ${allOf(conditions)} ${multiplies(dimensions) ? once : ''}`;
    parts.push(selectAs(columns(1, reads.has('usage') ? MARKS.run : MARKS.wholeRun), source));
  }
  return parts.join(' UNION ALL ');
}
