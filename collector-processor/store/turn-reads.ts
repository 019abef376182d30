// Reads of one turn or one session. With FINAL, only a PREWHERE spares reading the rows beside those that are wanted.
import type { TreeSpan, Turn } from '../../schema/turn';
import { SESSION_PREFIX_LENGTH, sessionPrefix } from '../assemble/ids';
import type { TextRef } from '../record/text';
import { select, selectDocs, type Database } from './database';

export type StoredSpan = TreeSpan<TextRef>;

export interface StoredTurn {
  turn: Turn<TextRef>;
  /** The keys that its records and texts are stored under. */
  keys: string[];
  version: number;
}

/** A `StoredTurn` as one column of JSON. */
export const STORED_TURN = `concat('{"version":', toString(version), ',"keys":', toJSONString(keys), ',"turn":', doc, '}')`;

/** A few rows are read sooner than threads are started. */
const FEW_ROWS = 'SETTINGS max_threads = 1';

export interface TurnInSession extends StoredTurn {
  /** The ids of all turns of its session, in order. */
  siblings: string[];
}

/** By our id, or else the first turn that has it as one of the vendor's trace ids. */
export async function readTurn(db: Database, id: string): Promise<TurnInSession | undefined> {
  const own = await readByOurId(db, id);
  if (own) return own;
  const sql = `SELECT id FROM turns FINAL
    WHERE id IN (SELECT id FROM turns WHERE has(trace_ids, {id:String})) AND has(trace_ids, {id:String}) ORDER BY start LIMIT 1`;
  const [first] = await select<{ id: string }>(db, sql, { id });
  return first && readByOurId(db, first.id);
}

async function readByOurId(db: Database, id: string): Promise<TurnInSession | undefined> {
  if (!/^[0-9a-f]{32}$/.test(id)) return undefined;
  const sql = `SELECT concat('[', toJSONString((id, vendor, session_id)), ',', if(id = {id:String}, ${STORED_TURN}, 'null'), ']')
    FROM turns FINAL PREWHERE startsWith(id, {prefix:String}) ORDER BY start, id ${FEW_ROWS}`;
  const rows = await selectDocs<[[id: string, vendor: string, session: string], StoredTurn | null]>(db, sql, {
    id,
    prefix: id.slice(0, SESSION_PREFIX_LENGTH),
  });
  const stored = rows.find(([, found]) => found)?.[1];
  if (!stored) return undefined;
  const own = rows.filter(
    ([[, vendor, session]]) => vendor === stored.turn.vendor && session === stored.turn.sessionId,
  );
  return { ...stored, siblings: own.map(([[id]]) => id) };
}

export function readSessionTurns(db: Database, session: string): Promise<StoredTurn[]> {
  const sql = `SELECT ${STORED_TURN} FROM turns FINAL
    PREWHERE startsWith(id, {prefix:String}) WHERE session_id = {session:String} ORDER BY start, id ${FEW_ROWS}`;
  return selectDocs(db, sql, { session, prefix: sessionPrefix(session) });
}

export function readSpans(db: Database, turnId: string): Promise<StoredSpan[]> {
  return selectDocs(db, 'SELECT doc FROM spans FINAL PREWHERE turn_id = {turnId:String}', { turnId });
}

export function readAgentSpans(db: Database, turnId: string): Promise<Extract<StoredSpan, { kind: 'agent' }>[]> {
  return selectDocs(db, "SELECT doc FROM spans FINAL PREWHERE turn_id = {turnId:String} WHERE kind = 'agent'", {
    turnId,
  });
}

export interface SpanChanges {
  changed: StoredSpan[];
  removed: string[];
  /** All that was written up to this version is included. */
  version: number;
}

/** Spans written or retracted after a version. From version 0, the turn's spans. */
export async function readSpanChanges(db: Database, turnId: string, since: number): Promise<SpanChanges> {
  const row = "concat('[', toString(version), ',', if(is_deleted, toJSONString(id), doc), ']')";
  const sql = since
    ? `SELECT ${row} FROM spans WHERE turn_id = {turnId:String} AND version > {since:UInt64}
       ORDER BY version DESC LIMIT 1 BY id ${FEW_ROWS}`
    : `SELECT ${row} FROM spans FINAL PREWHERE turn_id = {turnId:String}`;
  const changes: SpanChanges = { changed: [], removed: [], version: since };
  for (const [version, span] of await selectDocs<[number, StoredSpan | string]>(db, sql, { turnId, since })) {
    changes.version = Math.max(changes.version, version);
    if (typeof span === 'string') changes.removed.push(span);
    else changes.changed.push(span);
  }
  return changes;
}

export async function readSpan(db: Database, turnId: string, id: string): Promise<StoredSpan | undefined> {
  return (
    await selectDocs<StoredSpan>(
      db,
      'SELECT doc FROM spans FINAL PREWHERE turn_id = {turnId:String} AND id = {id:String}',
      { turnId, id },
    )
  )[0];
}
