// The findings that need a clock, as SQL, so that lists, filters and counts agree on them.
import type { FindingKind } from '../../schema/evaluation';
import { ABANDONED_AFTER_MS } from '../../schema/turn';
import { select, type Database } from './database';

const USUAL_DAYS = 30;
const MIN_PAST_RUNS = 5;
const TIMES_THE_MEDIAN = 5;
export const MIN_COST_USD = 0.25;

const NOW = 'toUnixTimestamp64Milli(now64())';
/** For a row of `turns` or `agents` that never ended, and from which nothing has come for long. */
export const WENT_SILENT = `outcome = 'open' AND end <= ${NOW} - ${ABANDONED_AFTER_MS}`;

/** The open subagents of some turns that have a finding. Only running ones are compared with past runs. */
function timedFindings(turns: string): string {
  const open = `SELECT turn_id, id, vendor, agent_name, toFloat64(ifNull(cost_usd, 0)) AS cost,
      turn_id IN (SELECT id FROM turns FINAL WHERE ${turns} AND ${WENT_SILENT}) AS abandoned
    FROM agents FINAL
    WHERE turn_id IN (SELECT id FROM turns FINAL WHERE ${turns} AND outcome = 'open') AND role = 'subagent' AND outcome = 'open'`;
  const past = `SELECT vendor, agent_name, quantileExactInclusive(0.5)(toFloat64(assumeNotNull(cost_usd))) AS usual,
      quantileExactInclusive(0.95)(toFloat64(assumeNotNull(cost_usd))) AS high
    FROM agents FINAL
    WHERE (SELECT count() FROM (${open}) WHERE NOT abandoned AND cost >= ${MIN_COST_USD}) > 0
      AND role = 'subagent' AND outcome != 'open' AND cost_usd > 0 AND start > ${NOW} - ${USUAL_DAYS * 86_400_000}
    GROUP BY vendor, agent_name HAVING count() >= ${MIN_PAST_RUNS}`;
  return `SELECT turn_id AS turnId, id AS agentId, if(abandoned, 'subagent-abandoned', 'runaway-cost') AS kind,
      agent_name AS name, cost, usual
    FROM (${open}) AS open_runs LEFT JOIN (${past}) AS past USING (vendor, agent_name)
    WHERE abandoned OR (usual > 0 AND cost >= greatest(${TIMES_THE_MEDIAN} * usual, 2 * high, ${MIN_COST_USD}))`;
}

const TIMED_KINDS: FindingKind[] = ['subagent-abandoned', 'runaway-cost'];

function allFindings(row: string, key: string): string {
  const timed = TIMED_KINDS.map(
    (kind) => `if(${row} IN (SELECT ${key} FROM (${timedFindings('true')}) WHERE kind = '${kind}'), ['${kind}'], [])`,
  );
  return `arrayConcat(findings::Array(String), ${timed.join()})`;
}

/** All kinds of finding of a row of `turns`, and of a row of `agents`. */
export const TURN_FINDINGS = allFindings('id', 'turnId');
export const RUN_FINDINGS = allFindings('(turn_id, id)', 'turnId, agentId');

export interface TimedFinding {
  turnId: string;
  agentId: string;
  kind: FindingKind;
  name: string;
  cost: number;
  usual: number;
}

export function readTimedFindings(db: Database, turnIds: readonly string[]): Promise<TimedFinding[]> {
  return select(db, `${timedFindings('id IN {turnIds:Array(String)}')} ORDER BY agentId`, { turnIds });
}
