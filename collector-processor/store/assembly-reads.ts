// What the assembler reads of sessions that it does not have in memory.
import { chunked } from '../record/collections';
import type { Fact } from '../vendors/adapter';
import { MAX_LIST_PARAM, select, type Database } from './database';
import { DERIVED_TABLES, type DerivedTable } from './derived-rows';
import { unpackFact, type PackedFact } from './fact-rows';

const OPTIONS = { lane: 'write', seconds: 120 } as const;

async function selectByKeys<Row>(db: Database, sql: string, keys: readonly string[]): Promise<Row[]> {
  const parts: Row[][] = [];
  for (const part of chunked(keys, MAX_LIST_PARAM)) parts.push(await select<Row>(db, sql, { keys: part }, OPTIONS));
  return parts.flat();
}

export function readLinks(db: Database, keys: readonly string[]): Promise<{ key: string; other: string }[]> {
  return selectByKeys(db, 'SELECT DISTINCT key, other FROM links WHERE key IN {keys:Array(String)}', keys);
}

export async function readFacts(db: Database, keys: readonly string[]): Promise<Fact[]> {
  // Most keys are new. Asking first reads their column alone.
  const known = await selectByKeys<{ key: string }>(
    db,
    'SELECT DISTINCT key FROM facts WHERE key IN {keys:Array(String)}',
    keys,
  );
  const sql = 'SELECT key, id, fact AS json FROM facts FINAL PREWHERE key IN {keys:Array(String)}';
  const rows = await selectByKeys<PackedFact & { key: string }>(
    db,
    sql,
    known.map(({ key }) => key),
  );
  return rows.map((row) => unpackFact(row.key, row));
}

export interface WrittenRow {
  home: string;
  key: string;
  digest: string;
}

/** The derived rows that were assembled from these keys. */
export function readWritten(db: Database, table: DerivedTable, keys: readonly string[]): Promise<WrittenRow[]> {
  const key = `concatWithSeparator('\\t', ${DERIVED_TABLES[table].key.join()})`;
  return selectByKeys(
    db,
    `SELECT home, ${key} AS key, digest FROM ${table} FINAL WHERE home IN {keys:Array(String)}`,
    keys,
  );
}

/** New rows must replace old ones even if the clock was set back. */
export async function readHighestVersion(db: Database): Promise<number> {
  const maxima = Object.keys(DERIVED_TABLES).map((table) => `(SELECT max(version) FROM ${table})`);
  const [row] = await select<{ version: number }>(db, `SELECT greatest(${maxima.join()}) AS version`, {}, OPTIONS);
  return row?.version ?? 0;
}
