import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Database } from 'node-sqlite3-wasm';
import type { JsonObject } from '../../../schema/json';
import { asObject, asString, parseEmbedded } from '../../record/values';
import type { HistoryEntry, HistoryReader } from '../history';
import { ignoreMissing, readDatabase } from './database';
import { splitMessage, splitPart } from './history-entry';
import { UNUSED_PARTS } from './snapshots';

const BATCH_SIZE = 200;

function* rowsOf(db: Database, sql: string, ...values: string[]): Generator<JsonObject> {
  const statement = db.prepare(sql);
  try {
    yield* statement.iterate(values) as Iterable<JsonObject>;
  } finally {
    statement.finalize();
  }
}

function* entriesOf(
  db: Database,
  session: JsonObject,
  reportDamage: (message: string) => void,
): Generator<HistoryEntry> {
  const { id, parent_id: parentID, agent, version, time_created: created } = session;
  const folder = asString(session.directory);
  yield {
    time: Number(created),
    folder,
    facts: { session: { id, parentID, version, agent: parentID && agent, time: { created } } },
  };

  for (const table of ['message', 'part'] as const) {
    for (const row of rowsOf(db, `SELECT * FROM ${table} WHERE session_id = ?`, String(id))) {
      const data = asObject(parseEmbedded(row.data));
      if (!data) reportDamage(`${table} ${String(row.id)} is not a JSON object`);
      if (!data || UNUSED_PARTS.has(asString(data.type) ?? '')) continue;
      const whole = { ...data, id: row.id, sessionID: id, messageID: row.message_id };
      yield {
        time: Number(row.time_created),
        folder,
        ...(table === 'message' ? splitMessage(whole) : splitPart(whole)),
      };
    }
  }
}

function* batchesOf(db: Database, reportDamage: (message: string) => void): Generator<HistoryEntry[]> {
  let batch: HistoryEntry[] = [];
  for (const session of rowsOf(db, 'SELECT * FROM session ORDER BY time_created, id')) {
    for (const entry of entriesOf(db, session, reportDamage)) {
      if (batch.push(entry) < BATCH_SIZE) continue;
      yield batch;
      batch = [];
    }
  }
  yield batch;
}

/** All sessions are in one SQLite file; a release channel other than the stable one has a file of its own. */
export const opencodeHistory: HistoryReader = {
  vendor: 'opencode',
  async files(home, env) {
    const folder = join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'opencode');
    const names = (await readdir(folder).catch(ignoreMissing)) ?? [];
    return names
      .filter((name) => /^opencode(-.+)?\.db$/.test(name))
      .sort()
      .map((name) => join(folder, name));
  },
  read: (path, reportDamage) => readDatabase(path, (db) => batchesOf(db, reportDamage)),
};
