// Time ranges and filters as SQL over `spans` and `agents`.
import { DIMENSION_NAMES, NO_VALUE, type Dimension, type Scope } from '../../../schema/figures';
import type { Params } from '../database';
import { RUN_FINDINGS } from '../timed-findings';

/** An empty string in any of these columns means that there is no value. */
export const COLUMNS: Record<Dimension, string> = {
  vendor: 'vendor',
  role: 'role',
  agent: 'agent_name',
  model: 'model',
  tool: 'tool',
  user: 'user',
  team: 'team',
  repository: 'repository',
  branch: 'branch',
  finding: 'finding',
  feedback: 'feedback',
};

/** Only calls have these. A run has each value that one of its calls has. */
export const CALL_DIMENSIONS: readonly Dimension[] = ['model', 'tool'];

/** Only runs have these, and may have several values of each. A call has those of its run. */
const RUN_VALUES: Partial<Record<Dimension, string>> = { finding: RUN_FINDINGS, feedback: 'arrayDistinct(ratings)' };

/** An array of values, in which an empty string stands for there being none. */
export function orNoValue(values: string): string {
  return `arrayMap(own -> if(empty(own), [''], own::Array(String)), [${values}])[1]`;
}

function runColumns(dimensions: readonly Dimension[]): string[] {
  return [...new Set(dimensions)].flatMap((dimension) => {
    const values = RUN_VALUES[dimension];
    return values ? `arrayJoin(${orNoValue(values)}) AS ${COLUMNS[dimension]}` : [];
  });
}

export const STARTS_IN_RANGE = 'start >= {from:Float64} AND start < {to:Float64}';
export const OVERLAPS_RANGE = 'end >= {from:Float64} AND start < {to:Float64}';
export const RUN_ERRED = "tool_errors + api_errors > 0 OR outcome = 'error'";

export function filtered(scope: Scope): Dimension[] {
  return DIMENSION_NAMES.filter((dimension) => scope[dimension]?.length);
}

export function filterConditions(scope: Scope): string[] {
  return filtered(scope).map((dimension) => `${COLUMNS[dimension]} IN {${dimension}:Array(String)}`);
}

export function scopeParams(scope: Scope): Params {
  const params: Params = { from: scope.from ?? 0, to: scope.to ?? Number.MAX_SAFE_INTEGER };
  for (const dimension of filtered(scope)) {
    params[dimension] = scope[dimension]!.map((value) => (value === NO_VALUE ? '' : value));
  }
  return params;
}

export function allOf(conditions: readonly string[]): string {
  return conditions.map((each) => `(${each})`).join(' AND ') || 'true';
}

/**
 * The runs that meet `condition`, with a column for each of `dimensions`.
 * A run with several values of one has a row for each. `more` are further columns.
 */
export function runsWith(dimensions: readonly Dimension[], condition: string, more: readonly string[] = []): string {
  const joins = CALL_DIMENSIONS.filter((dimension) => dimensions.includes(dimension)).map((dimension) => {
    const column = COLUMNS[dimension];
    return `LEFT JOIN (
      SELECT DISTINCT turn_id AS of_turn, agent_id AS of_agent, ${column} FROM spans FINAL
      WHERE ${column} != '' AND turn_id IN (SELECT turn_id FROM agents WHERE ${condition})
    ) AS ${column}s ON ${column}s.of_turn = runs.turn_id AND ${column}s.of_agent = runs.id`;
  });
  const columns = ['*', ...runColumns(dimensions), ...more];
  return `(SELECT ${columns.join()} FROM agents FINAL WHERE ${condition}) AS runs ${joins.join(' ')}`;
}

/** The same for calls. Undefined if they have all those columns themselves. */
export function callsWith(dimensions: readonly Dimension[], condition: string): string | undefined {
  const columns = runColumns(dimensions);
  if (!columns.length) return undefined;
  return `(SELECT * FROM spans FINAL WHERE ${condition}) AS calls
    JOIN (SELECT turn_id AS of_turn, id AS of_agent, ${columns.join()} FROM agents FINAL WHERE ${OVERLAPS_RANGE}) AS runs
    ON runs.of_turn = calls.turn_id AND runs.of_agent = calls.agent_id`;
}

/** Whether a run has several rows when it is given these dimensions. */
export function multiplies(dimensions: readonly Dimension[]): boolean {
  return dimensions.some((dimension) => CALL_DIMENSIONS.includes(dimension) || dimension in RUN_VALUES);
}
