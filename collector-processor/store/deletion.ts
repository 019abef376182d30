import { setTimeout as sleep } from 'node:timers/promises';
import { chunked } from '../record/collections';
import { execute, select, type Database, type Params } from './database';

export const LONG_WORK = { lane: 'upkeep', seconds: 6 * 3600 } as const;

/** A deletion that starts on a full disk hangs, and leaves a file that keeps the store from opening. */
const MIN_FREE_BYTES = 16 << 20;
const HASHES_AT_ONCE = 4000;

/** Rewrites the parts that hold matching rows without them. */
export async function deleteWhere(db: Database, table: string, condition: string, params: Params = {}): Promise<void> {
  if (!(await select(db, `SELECT 1 FROM ${table} WHERE ${condition} LIMIT 1`, params, LONG_WORK)).length) return;
  if (db.kind === 'embedded') {
    const [disk] = await select<{ free: number }>(db, 'SELECT min(free_space) AS free FROM system.disks');
    if (disk && disk.free < MIN_FREE_BYTES)
      throw new Error(`Deleting needs ${MIN_FREE_BYTES >> 20} MiB of free disk space.`);
  }
  await execute(db, `ALTER TABLE ${table} DELETE WHERE ${condition} SETTINGS mutations_sync = 2`, params, LONG_WORK);
}

/**
 * Deletes the rows whose `column` has a value that `values` selects. ClickHouse keeps the text of a deletion on disk,
 * so it names only hashes.
 */
export async function deleteMatching(
  db: Database,
  table: string,
  column: string,
  values: string,
  params: Params = {},
): Promise<void> {
  const sql = `SELECT DISTINCT toString(cityHash64(value)) AS hash FROM (${values})`;
  await deleteHashed(
    db,
    table,
    column,
    (await select<{ hash: string }>(db, sql, params, LONG_WORK)).map((row) => row.hash),
  );
}

export async function deleteHashed(db: Database, table: string, column: string, all: readonly string[]): Promise<void> {
  for (const hashes of chunked(all, HASHES_AT_ONCE)) {
    await deleteWhere(db, table, `cityHash64(${column}) IN CAST({hashes:Array(String)}, 'Array(UInt64)')`, { hashes });
  }
}

export function deleteUnusedResources(db: Database): Promise<void> {
  return deleteMatching(
    db,
    'resources',
    'id',
    'SELECT id AS value FROM resources WHERE id NOT IN (SELECT DISTINCT resource FROM records)',
  );
}

/** What `--forward` remembers of turns that are gone. */
export function deleteUnusedMarks(db: Database): Promise<void> {
  const gone = 'SELECT turn_id AS value FROM forwarded_spans WHERE turn_id NOT IN (SELECT id FROM turns)';
  return deleteMatching(db, 'forwarded_spans', 'turn_id', gone);
}

/** The parts that a deletion replaced are removed in the background. A server keeps them for minutes, and is not waited for. */
export async function untilOffDisk(db: Database): Promise<void> {
  if (db.kind === 'server') return;
  const replaced =
    "SELECT concat(table, name) AS part FROM system.parts WHERE database = currentDatabase() AND NOT active AND _state != ''";
  const read = async (): Promise<string[]> => (await select<{ part: string }>(db, replaced)).map((row) => row.part);
  const waitingFor = new Set(await read());
  while ((await read()).some((part) => waitingFor.has(part))) {
    // This wakes the cleaner, which otherwise rests for seconds.
    await execute(db, 'SYSTEM START CLEANUP', {}, LONG_WORK);
    await sleep(100);
  }
}
