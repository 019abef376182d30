import type { Run, RunSort, RunsQuery } from '../../../schema/figures';
import type { Outcome } from '../../../schema/turn';
import type { TextRef } from '../../record/text';
import { select, type Database } from '../database';
import { knownSum, TOKEN_COLUMNS } from './metrics';
import { allOf, filterConditions, filtered, RUN_ERRED, runsWith, scopeParams, STARTS_IN_RANGE } from './scope';

const SORT_VALUES: Record<RunSort, string> = {
  newest: 'start',
  cost: 'cost_usd',
  tokens: knownSum(TOKEN_COLUMNS),
  duration: 'end - start',
  errors: 'tool_errors + api_errors',
};

export interface StoredRun extends Omit<Run, 'description' | 'status'> {
  description: TextRef | null;
  outcome: Outcome;
  /** Its turn's last activity, and the keys that its texts are under. */
  turn: { end: number; keys: string[] };
}

const FIELDS = `id, turn_id AS turnId, session_id AS sessionId, vendor, role, agent_name AS name, attribution, outcome,
  nullIf(description_id, '') AS description, start, end - start AS durationMs,
  nullIf(user, '') AS user, nullIf(team, '') AS team, nullIf(repository, '') AS repository, nullIf(branch, '') AS branch,
  llm_calls AS llmCalls, tool_calls AS toolCalls, tool_errors AS toolErrors, api_errors AS apiErrors,
  tool_errors + api_errors AS errors, cost_usd AS costUsd,
  map('input', input_tokens, 'output', output_tokens, 'cacheRead', cache_read_tokens, 'cacheWrite', cache_write_tokens) AS tokens,
  toBool(cost_estimated) AS costEstimated, toBool(cost_partial) AS costPartial, toBool(partial) AS partial`;

export async function listRuns(db: Database, query: RunsQuery & { limit: number }): Promise<StoredRun[]> {
  const { turn = '', hasErrors, sort = 'newest', limit } = query;
  const conditions = [STARTS_IN_RANGE, ...(turn ? ['turn_id = {turn:String}'] : []), ...(hasErrors ? [RUN_ERRED] : [])];
  const runs = await select<Omit<StoredRun, 'turn'>>(
    db,
    `SELECT ${FIELDS} FROM (
       SELECT runs.* FROM ${runsWith(filtered(query), allOf(conditions))}
       WHERE ${allOf(filterConditions(query))} LIMIT 1 BY turn_id, id
     )
     ORDER BY ${SORT_VALUES[sort]} DESC NULLS LAST, start DESC, id LIMIT {limit:UInt32}`,
    { ...scopeParams(query), turn, limit },
  );
  const turns = await select<StoredRun['turn'] & { id: string }>(
    db,
    'SELECT id, end, keys FROM turns FINAL WHERE id IN {ids:Array(String)}',
    { ids: runs.map((run) => run.turnId) },
  );
  const turnOf = new Map(turns.map((row) => [row.id, row]));
  // A turn's row is written after those of its runs, and until then there is no page to link to.
  return runs.flatMap((run) => (turnOf.has(run.turnId) ? { ...run, turn: turnOf.get(run.turnId)! } : []));
}
