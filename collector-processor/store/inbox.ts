// The queue in a shared store, between the collectors that receive and the one that assembles.
import { randomUUID } from 'node:crypto';
import { execute, select, type Database } from './database';
import { LONG_WORK } from './deletion';
import { escapeText, formatRow } from './tsv';

/** The most that one round takes, unless a single entry is larger. */
const ROUND = { entries: 500, bytes: 32 << 20 };
const OPTIONS = { lane: 'write', seconds: 120 } as const;

/** `text` is serialised batches. */
export async function addToInbox(db: Database, text: string, records: number): Promise<void> {
  const id = `${Date.now()}-${randomUUID()}`;
  const row = `${id}\t${records}\t${Buffer.byteLength(text)}\t${escapeText(text)}\n`;
  await db.insert('inbox', ['id', 'records', 'bytes', 'batch'], Buffer.from(row));
}

/** The ids of the oldest entries that wait. */
export async function nextInInbox(db: Database): Promise<string[]> {
  const sql = 'SELECT id, bytes FROM inbox FINAL WHERE NOT done ORDER BY id LIMIT {limit:UInt32}';
  const entries = await select<{ id: string; bytes: number }>(db, sql, { limit: ROUND.entries }, { lane: 'write' });
  let total = 0;
  return entries.filter(({ bytes }, i) => (total += bytes) <= ROUND.bytes || i === 0).map(({ id }) => id);
}

export function readInbox(db: Database, ids: readonly string[]): Promise<string> {
  const sql = 'SELECT batch FROM inbox WHERE id IN {ids:Array(String)} AND NOT done ORDER BY id';
  return db.run(sql, { ids }, 'TabSeparatedRaw', OPTIONS);
}

/** `hasUnread` says that some of their records were not understood. */
export function markDone(db: Database, ids: readonly string[], hasUnread: boolean): Promise<void> {
  const rows = ids.map((id) => formatRow([id, true, hasUnread]));
  return db.insert('inbox', ['id', 'done', 'has_unread'], Buffer.from(rows.join('')));
}

/** Merges the text of stored entries away now, which would otherwise take a minute or two. */
export function dropStoredText(db: Database): Promise<void> {
  return execute(db, 'OPTIMIZE TABLE inbox FINAL', {}, LONG_WORK);
}

export interface InboxSummary {
  /** The records that wait, and the first and last of their entries. */
  records: number;
  oldest: string;
  newest: string;
  /** The last stored entry with a record that was not understood. */
  lastUnread: string;
}

export async function summariseInbox(db: Database): Promise<InboxSummary> {
  const sql = `SELECT sum(inbox.records) AS records, minIf(id, NOT done) AS oldest, maxIf(id, NOT done) AS newest,
    maxIf(id, has_unread) AS lastUnread FROM inbox FINAL`;
  return (await select<InboxSummary>(db, sql))[0]!;
}
