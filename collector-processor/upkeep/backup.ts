// A backup is gzipped JSON Lines: a header, pages of each table as tab-separated text, and an end mark.
import type { JsonObject } from '../../schema/json';
import { asArray, asString } from '../record/values';
import { Refusal } from '../receive/refusal';
import { select, type Database } from '../store/database';
import { columnsOf, pagesOf } from '../store/dump';

/**
 * Each table stands before those that it depends on. Whatever arrives while a backup is made then only adds to the
 * later ones, and the rebuild after a restore brings the earlier ones in line.
 */
const TABLES = ['turns', 'agents', 'spans', 'facts', 'links', 'texts', 'records', 'resources', 'tombstones'];

export async function storeFormat(db: Database): Promise<number> {
  return (await select<{ format: number }>(db, 'SELECT max(version) AS format FROM migrations'))[0]!.format;
}

export async function* backupLines(db: Database): AsyncGenerator<string> {
  yield `${JSON.stringify({ turntree: 'backup', format: await storeFormat(db) })}\n`;
  for (const table of TABLES) for await (const page of pagesOf(db, table)) yield `${JSON.stringify(page)}\n`;
  yield `${JSON.stringify({ turntree: 'end' })}\n`;
}

/** Adds one page of a backup to the store. Adding it twice changes nothing. */
export async function restorePage(db: Database, page: JsonObject): Promise<void> {
  const [table = '', rows] = [asString(page.table), asString(page.rows)];
  const known = TABLES.includes(table) ? await columnsOf(db, table) : [];
  const columns = asArray(page.columns) as string[] | undefined;
  if (!rows || !columns?.length || columns.some((column) => !known.includes(column))) {
    throw new Refusal(400, 'The backup holds a table or a column that this store does not have.');
  }
  await db.insert(table, columns, Buffer.from(rows));
}
