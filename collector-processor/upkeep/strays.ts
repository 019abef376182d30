// What a session leaves behind that no link ties to it. It is in no tree, and a purge must find it all the same.
import { select, type Database, type Params } from '../store/database';
import { deleteMatching, LONG_WORK } from '../store/deletion';
import { hashInSql } from '../store/tombstones';
import { groupsOf } from './groups';

const KEYS_OF_TURNS = 'SELECT arrayJoin(keys) AS key FROM turns FINAL';
const PERIOD_MS = 600_000;
const PERIODS_OF_A_TURN = 144;
/** A side thread may quote only the start of a prompt. */
const QUOTED_LENGTH = 100;

/**
 * The keys of side threads, such as one that writes a title, that quote a prompt of the chosen turns. They come from
 * the same sender at about the same time, and are linked to no session.
 */
export async function strayThreads(db: Database, chosen: string, params: Params): Promise<string[]> {
  const theirKeys = `${KEYS_OF_TURNS} WHERE ${chosen}`;
  const strays = `SELECT key, toInt64(min(time) / ${PERIOD_MS}) AS period FROM records
    WHERE key NOT IN (${KEYS_OF_TURNS}) AND key IN (SELECT key FROM texts)
      AND resource IN (SELECT resource FROM records WHERE key IN (${theirKeys})) GROUP BY key`;
  const periods = `SELECT JSONExtractString(doc, 'prompt') AS id,
      toInt64(start / ${PERIOD_MS}) - 1 + arrayJoin(range(3 + toUInt8(least((end - start) / ${PERIOD_MS}, ${PERIODS_OF_A_TURN})))) AS period
    FROM turns FINAL WHERE ${chosen}`;
  const prompts = `SELECT period, groupUniqArray(quote) AS quotes
    FROM (SELECT id, substringUTF8(text, 1, ${QUOTED_LENGTH}) AS quote FROM texts WHERE key IN (${theirKeys}) AND text != '') AS said
    JOIN (${periods}) AS periods USING id GROUP BY period`;
  const sql = `SELECT DISTINCT key FROM texts
    JOIN (SELECT key, quotes FROM (${strays}) AS strays JOIN (${prompts}) AS prompts USING period) AS near USING key
    WHERE key NOT IN (${KEYS_OF_TURNS}) AND arrayExists(quote -> position(text, quote) > 0, quotes)`;
  const quoting = (await select<{ key: string }>(db, sql, params, LONG_WORK)).map((row) => row.key);

  const unlinked: string[] = [];
  for (const keys of await groupsOf(db, quoting)) {
    const used = await select(
      db,
      'SELECT 1 FROM turns FINAL WHERE home IN {keys:Array(String)} LIMIT 1',
      { keys },
      LONG_WORK,
    );
    if (!used.length) unlinked.push(...keys);
  }
  return unlinked;
}

/** UUIDs wherever they stand, and words that are too long to equal a session's id by chance. */
const POSSIBLE_IDS = `arrayConcat(extractAll(content, '[0-9a-f]{8}-[0-9a-f-]{27}'), extractAll(content, '[A-Za-z0-9_-]{20,}'))`;

/** Deletes records, such as metrics, that are in no turn and name a purged session. */
export async function deleteMentions(db: Database, sessionHashes: string): Promise<void> {
  const mentions = `SELECT id AS value FROM records ARRAY JOIN arrayDistinct(${POSSIBLE_IDS}) AS word
    WHERE key NOT IN (${KEYS_OF_TURNS}) AND substring(${hashInSql('word')}, 1, 12) IN ${sessionHashes}`;
  await deleteMatching(db, 'records', 'id', mentions);
}
