import type { Assembler } from '../pipeline/assembler';
import { touching } from '../pipeline/batch';
import { chunked } from '../record/collections';
import { select, type Database } from '../store/database';
import { deleteMatching, deleteUnusedMarks, deleteUnusedResources, LONG_WORK, untilOffDisk } from '../store/deletion';
import { DERIVED_TABLES } from '../store/derived-rows';
import { dropStoredText } from '../store/inbox';
import { scoreKeysOf } from '../store/score-reads';
import { formatTombstone, hashInSql, tombstone, TOMBSTONE_COLUMNS } from '../store/tombstones';
import { CONTEXT_ATTRIBUTES } from '../vendors/context';
import { deleteMentions, strayThreads } from './strays';

export type PurgeTarget = { kind: 'session' | 'user'; value: string };

const GROUPS_AT_ONCE = 200;

const named = (json: string): string =>
  `arrayFirst(name -> name != '', [${CONTEXT_ATTRIBUTES.user.map((name) => `JSONExtractString(${json}, '${name}')`).join()}])`;

/** Keys that hold the target's records and nobody else's. Those that make turns are also found by assembling them. */
const OWN_KEYS = {
  session: "SELECT DISTINCT key FROM records WHERE endsWith(key, concat(':', {value:String}))",
  user: `SELECT key FROM (
      SELECT key, if(r.user != '', r.user, JSONExtractString(content, 'attributes', 'user.email')) AS user
      FROM records LEFT ANY JOIN (SELECT id, ${named('attributes')} AS user FROM resources) AS r ON r.id = resource
    ) WHERE user != '' AND NOT endsWith(key, ':') AND key NOT IN (SELECT arrayJoin(keys) FROM turns FINAL)
    GROUP BY key HAVING min(user = {value:String})`,
};

/** Notes that something is to be purged. Returns how many turns it has. */
export async function markPurged(
  db: Database,
  { kind, value }: PurgeTarget,
): Promise<{ turns: number; found: boolean }> {
  const column = kind === 'session' ? 'session_id' : 'user';
  const theirs = `session_id IN (SELECT session_id FROM turns FINAL WHERE ${column} = {value:String})`;
  const sql = `SELECT session_id AS id, count() AS turns FROM turns FINAL WHERE ${theirs} GROUP BY id`;
  const sessions = await select<{ id: string; turns: number }>(db, sql, { value }, LONG_WORK);
  const keys =
    kind === 'session' && sessions.length
      ? []
      : await select<{ key: string }>(db, OWN_KEYS[kind], { value }, LONG_WORK);
  const scoresSql = `${scoreKeysOf(theirs)}
    AND substring(key, position(key, ':') + 1) NOT IN (SELECT arrayJoin(trace_ids) FROM turns FINAL WHERE NOT (${theirs}))`;
  const scores = await select<{ key: string }>(db, scoresSql, { value }, LONG_WORK);
  const strays = await strayThreads(db, theirs, { value });
  const found = sessions.length + keys.length > 0;
  const tombstones = [
    tombstone(kind, value),
    ...sessions.map(({ id }) => tombstone('session', id)),
    ...[...keys, ...scores].map(({ key }) => tombstone('key', key)),
    ...strays.map((key) => tombstone('key', key)),
  ];
  if (found) await db.insert('tombstones', TOMBSTONE_COLUMNS, Buffer.from(tombstones.map(formatTombstone).join('')));
  return { turns: sessions.reduce((sum, session) => sum + session.turns, 0), found };
}

const purged = (kind: string): string => `(SELECT hash FROM tombstones WHERE kind = '${kind}')`;

/** Assembles the purged sessions that still have turns, which makes tombstones of their keys. */
export async function markPurgedKeys(db: Database, assembler: Assembler): Promise<void> {
  await assembler.aside(async () => {});
  const sql = `SELECT DISTINCT home FROM turns FINAL WHERE substring(id, 1, 12) IN ${purged('session')}`;
  const homes = (await select<{ home: string }>(db, sql, {}, LONG_WORK)).map((row) => row.home);
  for (const some of chunked(homes, GROUPS_AT_ONCE)) await assembler.store([touching(some)]);
}

/** Deletes all that the tombstones cover. It can be repeated, and is if it is interrupted. */
export async function sweepPurged(db: Database, assembler: Assembler): Promise<void> {
  for (const [table, { key }] of Object.entries(DERIVED_TABLES)) {
    await deleteMatching(db, table, `substring(${key[0]}, 1, 12)`, `SELECT hash AS value FROM ${purged('session')}`);
  }
  for (const [table, column] of [
    ['records', 'key'],
    ['texts', 'key'],
    ['facts', 'key'],
    ['links', 'key'],
    ['links', 'other'],
  ] as const) {
    const keys = `SELECT value FROM (SELECT DISTINCT ${column} AS value FROM ${table}) WHERE ${hashInSql('value')} IN ${purged('key')}`;
    await deleteMatching(db, table, column, keys);
  }
  // A user's records that belong to no session, such as metrics, share their key with other people's.
  const theirResources = `SELECT id FROM resources WHERE ${hashInSql(named('attributes'))} IN ${purged('user')}`;
  const lastPurge = "(SELECT max(at) FROM tombstones WHERE kind = 'user')";
  const loose = `SELECT concat(key, resource) AS value FROM records WHERE endsWith(key, ':') AND resource IN (${theirResources}) AND received <= ${lastPurge}`;
  await deleteMatching(db, 'records', 'concat(key, resource)', loose);
  await deleteMentions(db, purged('session'));
  await assembler.aside(() => deleteUnusedResources(db));
  await deleteUnusedMarks(db);
  await dropStoredText(db);
  await untilOffDisk(db);
}
