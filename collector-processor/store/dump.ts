// Reads whole tables in pages, for a backup or a rebuild.
import { select, type Database } from './database';
import { unescapeText } from './tsv';

const PAGE_ROWS = 20_000;
const PAGE_BYTES = 12 << 20;

export interface TablePage {
  table: string;
  columns: string[];
  /** Tab-separated. */
  rows: string;
}

export async function columnsOf(db: Database, table: string): Promise<string[]> {
  const sql =
    'SELECT name FROM system.columns WHERE database = currentDatabase() AND table = {table:String} ORDER BY position';
  return (await select<{ name: string }>(db, sql, { table })).map((column) => column.name);
}

/** The table's current rows, in the order of its sorting key. Without `wanted`, all columns. */
export async function* pagesOf(db: Database, table: string, wanted?: readonly string[]): AsyncGenerator<TablePage> {
  const columns = wanted ? [...wanted] : await columnsOf(db, table);
  const keySql =
    'SELECT sorting_key AS key FROM system.tables WHERE database = currentDatabase() AND name = {table:String}';
  const key = (await select<{ key: string }>(db, keySql, { table }))[0]!.key.split(', ');
  const later = `${key[0]} >= {first:String} AND (${key.map((name) => `toString(${name})`).join()}) > (${key.map((_, i) => `{last:Array(String)}[${i + 1}]`).join()})`;

  for (let last: string[] | undefined; ;) {
    const sql = `SELECT ${columns.join()} FROM ${table} FINAL ${last ? `WHERE ${later}` : ''} ORDER BY ${key.join()} LIMIT ${PAGE_ROWS}
      SETTINGS max_block_size = 64, max_result_bytes = ${PAGE_BYTES}, result_overflow_mode = 'break'`;
    const rows = await db.run(sql, last ? { first: last[0]!, last } : {}, 'TabSeparated', {
      lane: 'upkeep',
      seconds: 600,
    });
    if (!rows) return;
    yield { table, columns, rows };
    const cells = rows.slice(rows.lastIndexOf('\n', rows.length - 2) + 1, -1).split('\t');
    last = key.map((name) => unescapeText(cells[columns.indexOf(name)]!));
  }
}
