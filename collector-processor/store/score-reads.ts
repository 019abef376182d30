import type { Turn } from '../../schema/turn';
import { SCORE_KEY_LENGTH, SCORE_KEY_PREFIX, type ScoreData } from '../evaluate/scores';
import type { Fact } from '../vendors/adapter';
import { select, type Database } from './database';

const MAX_SCORE_RECORDS = 1000;

const IS_SCORE = `startsWith(key, '${SCORE_KEY_PREFIX}')`;

/** The keys that hold scores of the turns that meet a condition. */
export function scoreKeysOf(turns: string): string {
  return `SELECT DISTINCT key FROM facts WHERE ${IS_SCORE} AND key IN (
    SELECT concat('${SCORE_KEY_PREFIX}', rightUTF8(name, ${SCORE_KEY_LENGTH})) FROM (
      SELECT arrayJoin(arrayPushBack(trace_ids, id)) AS name FROM turns FINAL WHERE ${turns}
      UNION ALL
      SELECT JSONExtractString(doc, 'responseId') FROM spans FINAL
      WHERE kind = 'llm_call' AND turn_id IN (SELECT id FROM turns FINAL WHERE ${turns})
    ))`;
}

/** Oldest first. */
export async function readScoreFacts(db: Database, turnId: string): Promise<Fact<ScoreData[]>[]> {
  // Most stores have no score at all, and this spares them a pass over the turn's spans.
  if (!(await select(db, `SELECT 1 FROM facts WHERE ${IS_SCORE} LIMIT 1`)).length) return [];
  const rows = await select<{ key: string; id: string; fact: string }>(
    db,
    `SELECT key, id, fact FROM facts FINAL WHERE key IN (${scoreKeysOf('id = {turnId:String}')})
     ORDER BY JSONExtractFloat(fact, 'time'), id LIMIT ${MAX_SCORE_RECORDS}`,
    { turnId },
  );
  return rows.map(({ key, id, fact }) => ({ ...(JSON.parse(fact) as Fact<ScoreData[]>), key, id }));
}

/** Those of a turn's traces that other turns have too. */
export async function readSharedTraces(db: Database, { id, traceIds }: Turn<unknown>): Promise<string[]> {
  const sql = `SELECT DISTINCT trace FROM turns FINAL ARRAY JOIN trace_ids AS trace
    WHERE id != {id:String} AND trace IN {traceIds:Array(String)}`;
  return (await select<{ trace: string }>(db, sql, { id, traceIds })).map((row) => row.trace);
}
