// What `--forward` reads, and what it remembers.
import type { TreeSpan, Turn } from '../../schema/turn';
import type { TextRef } from '../record/text';
import { select, selectDocs, type Database } from './database';
import { formatRow } from './tsv';

const OPTIONS = { lane: 'upkeep', seconds: 60 } as const;

/** A turn's version is when it last changed, in microseconds. So a turn that changes comes after any cursor again. */
export interface Cursor {
  version: number;
  turnId: string;
}

export async function readCursor(db: Database, name: string): Promise<Cursor | undefined> {
  const sql = 'SELECT version, turn_id AS turnId FROM forward_cursors FINAL WHERE name = {name:String}';
  return (await select<Cursor>(db, sql, { name }, OPTIONS))[0];
}

export function writeCursor(db: Database, name: string, { version, turnId }: Cursor): Promise<void> {
  const row = formatRow([name, version, turnId]);
  return db.insert('forward_cursors', ['name', 'version', 'turn_id'], Buffer.from(row));
}

/** Versions after the cursor, which may since have been replaced. Leaving out FINAL keeps this poll cheap. */
export function versionsAfter(db: Database, cursor: Cursor, upTo: number, limit: number): Promise<Cursor[]> {
  const sql = `SELECT version, id AS turnId FROM turns
    WHERE version BETWEEN {version:UInt64} AND {upTo:UInt64} AND (version > {version:UInt64} OR id > {turnId:String})
    ORDER BY version, id LIMIT {limit:UInt32}`;
  return select(db, sql, { ...cursor, upTo, limit }, OPTIONS);
}

export interface UnsentTree {
  turn: Turn<TextRef>;
  keys: string[];
  /** Every agent, sent or not, because a call's tags are its agent's. */
  agents: Map<string, { role: string; name: string }>;
  spans: TreeSpan<TextRef>[];
}

/** Nothing, if the turn has changed since that version or is gone. */
export async function readUnsent(db: Database, cursor: Cursor): Promise<UnsentTree | undefined> {
  const params = { ...cursor };
  const turnSql = 'SELECT doc, keys FROM turns FINAL WHERE id = {turnId:String} AND version = {version:UInt64}';
  const [row] = await select<{ doc: string; keys: string[] }>(db, turnSql, params, OPTIONS);
  if (!row) return undefined;
  const spanSql = `SELECT doc FROM spans FINAL WHERE turn_id = {turnId:String}
    AND id NOT IN (SELECT id FROM forwarded_spans WHERE turn_id = {turnId:String}) ORDER BY start, id`;
  const spans = await selectDocs<TreeSpan<TextRef>>(db, spanSql, params, OPTIONS);
  if (!spans.length) return undefined;
  const agentSql = 'SELECT id, role, agent_name AS name FROM agents FINAL WHERE turn_id = {turnId:String}';
  const agents = await select<{ id: string; role: string; name: string }>(db, agentSql, params, OPTIONS);
  return {
    turn: JSON.parse(row.doc) as Turn<TextRef>,
    keys: row.keys,
    agents: new Map(agents.map((a) => [a.id, a])),
    spans,
  };
}

export function markSent(db: Database, turnId: string, spanIds: readonly string[]): Promise<void> {
  const rows = spanIds.map((id) => formatRow([turnId, id]));
  return db.insert('forwarded_spans', ['turn_id', 'id'], Buffer.from(rows.join('')));
}
