// The figures of the alert rules, read from the same views, for /metrics.
import { ABANDONED_AFTER_MS } from '../../schema/turn';
import { select, type Database } from './database';

const MINUTE_MS = 60_000;
/** Senders choose the labels, so their number is bounded. */
const MAX_SERIES = 2000;
const MAX_RUNS = 50;

const SINCE = 'last_activity_at >= fromUnixTimestamp64Milli({from:Int64})';
/** The subquery lets the primary key skip all older turns. */
const RECENT = `${SINCE} AND turn_id IN (SELECT turn_id FROM turn_totals WHERE ${SINCE})`;
const PAST = 'last_activity_at <= fromUnixTimestamp64Milli({now:Int64})';

export interface AlertFigures {
  subagents: { vendor: string; subagent_type: string; errors: number; calls: number }[];
  running: {
    vendor: string;
    subagent_type: string;
    user: string;
    turn_id: string;
    agent_id: string;
    cost: number | null;
    calls: number;
  }[];
  spend: { vendor: string; user: string; cost: number }[];
}

export async function readAlertFigures(db: Database, now: number): Promise<AlertFigures> {
  const read = <Row>(sql: string, windowMs: number, limit: number): Promise<Row[]> =>
    select<Row>(db, sql, { now, from: now - windowMs, limit }, { seconds: 5 });
  const runs = `SELECT vendor, agent_name AS subagent_type, user, turn_id, agent_id, toFloat64(cost_usd) AS cost,
      tool_calls + ifNull(llm_calls, 0) AS calls
    FROM agent_runs WHERE role = 'subagent' AND outcome = 'open' AND ${RECENT}`;
  const [subagents, running, spend] = await Promise.all([
    read<AlertFigures['subagents'][number]>(
      `SELECT vendor, agent_name AS subagent_type, sum(errors) AS errors,
         sum(tool_calls + ifNull(llm_calls, 0) + api_errors) AS calls
       FROM span_usage WHERE role = 'subagent' AND ${RECENT} AND ${PAST}
       GROUP BY ALL ORDER BY errors DESC LIMIT {limit:UInt32}`,
      10 * MINUTE_MS,
      MAX_SERIES,
    ),
    read<AlertFigures['running'][number]>(
      `(${runs} ORDER BY cost DESC LIMIT {limit:UInt32}) UNION DISTINCT (${runs} ORDER BY calls DESC LIMIT {limit:UInt32})`,
      ABANDONED_AFTER_MS,
      MAX_RUNS,
    ),
    // Past the limit, the smallest spenders share one series, so that the total stays right.
    read<AlertFigures['spend'][number]>(
      `SELECT if(place <= {limit:UInt32}, own.vendor, '') AS vendor, if(place <= {limit:UInt32}, own.user, '') AS user,
         toFloat64(sum(spent)) AS cost
       FROM (
         SELECT vendor, user, sum(cost_usd) AS spent, row_number() OVER (ORDER BY spent DESC) AS place
         FROM span_usage WHERE cost_usd IS NOT NULL AND ${RECENT} AND ${PAST} GROUP BY vendor, user
       ) AS own GROUP BY vendor, user`,
      60 * MINUTE_MS,
      MAX_SERIES,
    ),
  ]);
  return { subagents, running, spend };
}
