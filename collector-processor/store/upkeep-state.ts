import { select, type Database } from './database';
import { formatRow } from './tsv';

/** Work is due while what is wanted differs from what is done. */
export interface UpkeepState {
  rebuildWanted: string;
  rebuildDone: string;
  rebuildProgress?: string;
  /** The release's assembly that made the derived rows. */
  assembledBy?: string;
  /** The number of tombstones, and how many of them have been carried out. */
  purgeWanted?: string;
  purgeDone?: string;
  /** Why the last attempt failed. */
  error?: string;
}

export async function readUpkeepState(db: Database): Promise<UpkeepState> {
  const sql =
    "SELECT name, value FROM upkeep FINAL UNION ALL SELECT 'purgeWanted', toString(count()) FROM tombstones FINAL";
  const rows = await select<{ name: string; value: string }>(db, sql, {}, { lane: 'write' });
  return {
    purgeDone: '0',
    rebuildWanted: '',
    rebuildDone: '',
    ...Object.fromEntries(rows.map(({ name, value }) => [name, value])),
  };
}

export function writeUpkeepState(db: Database, changes: Partial<UpkeepState>): Promise<void> {
  return db.insert('upkeep', ['name', 'value'], Buffer.from(Object.entries(changes).map(formatRow).join('')));
}
