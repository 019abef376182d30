import { chunked } from '../record/collections';
import { MAX_LIST_PARAM, select, type Database } from '../store/database';
import { deleteHashed, deleteMatching, deleteUnusedMarks, deleteUnusedResources, LONG_WORK } from '../store/deletion';
import { groupsOf } from './groups';

/** Ages in milliseconds. Without them nothing expires. */
export interface Retention {
  retention?: number;
  textRetention?: number;
}

/** In this order, an interrupted run never leaves trees whose facts are gone, which a late record would shrink. */
const EVERYTHING = {
  spans: 'home',
  agents: 'home',
  turns: 'home',
  records: 'key',
  texts: 'key',
  facts: 'key',
  links: 'key',
};
const TEXT = { records: 'key', texts: 'key' };

/**
 * When each key was last active. A key that turns use is as recent as their sessions, by the agent's clock unless
 * that runs ahead of ours. Any other is as recent as its last write.
 */
const ACTIVITY = `SELECT key, if(countIf(used) > 0, maxIf(at, used), max(at)) AS active, max(used) AS is_used FROM (
    SELECT key, toFloat64(max(version) / 1000) AS at, 0 AS used FROM facts GROUP BY key
    UNION ALL
    SELECT arrayJoin(groupUniqArrayArray(keys)), least(max(end), max(version) / 1000), 1 FROM turns FINAL GROUP BY substring(id, 1, 12)
  ) GROUP BY key`;

/** Sessions expire whole, with all their linked keys, so that no sum is ever left with some of its parts. */
async function expiredKeys(db: Database, before: number, stillIn: string): Promise<string[]> {
  const sql = `SELECT key, active < {before:Float64} AS idle, is_used AS used FROM (${ACTIVITY})
    WHERE (idle AND key IN (SELECT key FROM ${stillIn})) OR key IN (SELECT key FROM links)`;
  const rows = await select<{ key: string; idle: number; used: number }>(db, sql, { before }, LONG_WORK);
  const known = new Map(rows.map((row) => [row.key, row]));
  const groups = await groupsOf(
    db,
    rows.filter((row) => row.idle).map((row) => row.key),
  );
  return groups.flatMap((keys) => {
    const members = keys.flatMap((key) => known.get(key) ?? []);
    const judges = members.some((member) => member.used) ? members.filter((member) => member.used) : members;
    return judges.every((member) => member.idle) ? keys : [];
  });
}

async function expire(db: Database, age: number, tables: Record<string, string>, stillIn: string): Promise<void> {
  const before = Date.now() - age;
  const hashes: string[][] = [];
  for (const keys of chunked(await expiredKeys(db, before, stillIn), MAX_LIST_PARAM)) {
    const sql = 'SELECT toString(cityHash64(arrayJoin({keys:Array(String)}))) AS hash';
    hashes.push((await select<{ hash: string }>(db, sql, { keys })).map((row) => row.hash));
  }
  for (const [table, column] of Object.entries(tables)) await deleteHashed(db, table, column, hashes.flat());

  // Records that are in no session go by their own age, a day at a time.
  const day = 'concat(key, toString(intDiv(received, 86400000)))';
  const loose = `SELECT ${day} AS value FROM records WHERE key NOT IN (SELECT key FROM facts) GROUP BY value HAVING max(received) < {before:Float64}`;
  await deleteMatching(db, 'records', day, loose, { before });
}

/** The assembler must stand still meanwhile. */
export async function applyRetention(db: Database, { retention, textRetention }: Retention): Promise<void> {
  if (retention) await expire(db, retention, EVERYTHING, 'facts');
  if (textRetention) await expire(db, textRetention, TEXT, '(SELECT key FROM records UNION ALL SELECT key FROM texts)');
  await deleteUnusedResources(db);
  await deleteUnusedMarks(db);
}
