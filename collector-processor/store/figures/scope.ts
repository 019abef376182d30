// Time ranges and filters as SQL over `spans` and `agents`.
import { DIMENSION_NAMES, NO_VALUE, type Dimension, type Scope } from '../../../schema/figures';
import type { Params } from '../database';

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
};

/** Only calls have these. A run has each value that one of its calls has. */
export const CALL_DIMENSIONS: readonly Dimension[] = ['model', 'tool'];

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
 * A run that used several models or tools has a row for each.
 */
export function runsWith(dimensions: readonly Dimension[], condition: string): string {
  const joins = CALL_DIMENSIONS.filter((dimension) => dimensions.includes(dimension)).map((dimension) => {
    const column = COLUMNS[dimension];
    return `LEFT JOIN (
      SELECT DISTINCT turn_id AS of_turn, agent_id AS of_agent, ${column} FROM spans FINAL
      WHERE ${column} != '' AND turn_id IN (SELECT turn_id FROM agents WHERE ${condition})
    ) AS ${column}s ON ${column}s.of_turn = runs.turn_id AND ${column}s.of_agent = runs.id`;
  });
  return `(SELECT * FROM agents FINAL WHERE ${condition}) AS runs ${joins.join(' ')}`;
}
