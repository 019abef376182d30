// Reads of one turn or one session.
import type { TreeSpan, Turn } from '../../schema/turn';
import { sessionPrefix } from '../assemble/ids';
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

/** By our id, or else the first turn that has it as one of the vendor's trace ids. */
export async function readTurn(db: Database, id: string): Promise<StoredTurn | undefined> {
  const by = async (condition: string): Promise<StoredTurn | undefined> =>
    (
      await selectDocs<StoredTurn>(
        db,
        `SELECT ${STORED_TURN} FROM turns FINAL WHERE ${condition} ORDER BY start LIMIT 1`,
        { id },
      )
    )[0];
  return (
    (await by('id = {id:String}')) ??
    by('id IN (SELECT id FROM turns WHERE has(trace_ids, {id:String})) AND has(trace_ids, {id:String})')
  );
}

const OF_SESSION = 'FROM turns FINAL WHERE startsWith(id, {prefix:String}) AND session_id = {session:String}';

export function readSessionTurns(db: Database, session: string): Promise<StoredTurn[]> {
  return selectDocs(db, `SELECT ${STORED_TURN} ${OF_SESSION} ORDER BY start, id`, {
    session,
    prefix: sessionPrefix(session),
  });
}

/** The ids of the turns of a turn's session, in order. */
export async function readSiblingIds(db: Database, { sessionId: session, vendor }: Turn<TextRef>): Promise<string[]> {
  const sql = `SELECT id ${OF_SESSION} AND vendor = {vendor:String} ORDER BY start, id`;
  return (await select<{ id: string }>(db, sql, { session, vendor, prefix: sessionPrefix(session) })).map(
    (row) => row.id,
  );
}

export function readSpans(db: Database, turnId: string): Promise<StoredSpan[]> {
  return selectDocs(db, 'SELECT doc FROM spans FINAL WHERE turn_id = {turnId:String}', { turnId });
}

export function readAgentSpans(db: Database, turnId: string): Promise<Extract<StoredSpan, { kind: 'agent' }>[]> {
  return selectDocs(db, "SELECT doc FROM spans FINAL WHERE turn_id = {turnId:String} AND kind = 'agent'", { turnId });
}

/** Spans written after a version. One that was retracted comes as its id alone. */
export function readChangedSpans(db: Database, turnId: string, since: number): Promise<(StoredSpan | string)[]> {
  const sql = `SELECT if(is_deleted, toJSONString(id), doc) FROM spans
    WHERE turn_id = {turnId:String} AND version > {since:UInt64} ORDER BY version DESC LIMIT 1 BY id`;
  return selectDocs(db, sql, { turnId, since });
}

export async function readSpan(db: Database, turnId: string, id: string): Promise<StoredSpan | undefined> {
  return (
    await selectDocs<StoredSpan>(
      db,
      'SELECT doc FROM spans FINAL WHERE turn_id = {turnId:String} AND id = {id:String}',
      { turnId, id },
    )
  )[0];
}
