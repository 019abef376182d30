import { readdirSync, readFileSync } from 'node:fs';
import { packagePath } from '../package';
import { UserError } from '../user-error';
import { execute, select, type Database } from './database';
import { onceItWorks } from './once';

const FOLDER = packagePath('schema', 'migrations');

/**
 * Without the three fsync settings a power cut loses merged rows. Without the clean-up settings, small inserts leave
 * thousands of dead parts.
 */
const LOCAL_DISK = `fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1,
  cleanup_delay_period = 1, max_cleanup_delay_period = 5, cleanup_delay_period_random_add = 1`;
/** Leaves room to delete, which a full disk would make impossible. */
const FREE_SPACE_FLOOR = `min_free_disk_bytes_to_perform_insert = ${64 << 20}`;

/** `replicated` is a database with the Replicated engine. ClickHouse Cloud replicates every table by itself. */
export type Deployment = 'embedded' | 'single' | 'replicated' | 'cloud';

const BOOKKEEPING = `CREATE TABLE IF NOT EXISTS migrations (version UInt32)
ENGINE = ReplacingMergeTree ORDER BY version SETTINGS index_granularity = 256`;

/** Every table's statement ends in a SETTINGS clause, which this extends. */
export function forDeployment(statement: string, deployment: Deployment): string {
  if (!statement.startsWith('CREATE TABLE') || deployment === 'cloud') return statement;
  if (deployment === 'replicated') return `${statement.replace('ENGINE = ', 'ENGINE = Replicated')}, ${LOCAL_DISK}`;
  return `${statement}, ${LOCAL_DISK}${deployment === 'embedded' ? `, ${FREE_SPACE_FLOOR}` : ''}`;
}

async function deploymentOf(db: Database): Promise<Deployment> {
  if (db.kind === 'embedded') return 'embedded';
  const sql = "SELECT engine, getSetting('cloud_mode') AS cloud FROM system.databases WHERE name = currentDatabase()";
  const [row] = await select<{ engine: string; cloud: boolean }>(db, sql);
  return row?.cloud ? 'cloud' : row?.engine === 'Replicated' ? 'replicated' : 'single';
}

function statementsIn(file: string): string[] {
  const sql = readFileSync(`${FOLDER}/${file}`, 'utf8').replace(/^\s*--.*$/gm, '');
  return sql
    .split(/;\s*$/m)
    .map((statement) => statement.trim())
    .filter(Boolean);
}

/**
 * Brings the store to this release's format. Each statement can be repeated, so an interrupted run is safe,
 * and so are several collectors that start at once.
 */
export async function migrate(db: Database): Promise<void> {
  const files = readdirSync(FOLDER).sort();
  const deployment = await deploymentOf(db);
  await execute(db, forDeployment(BOOKKEEPING, deployment));
  const [{ version } = { version: 0 }] = await select<{ version: number }>(
    db,
    'SELECT max(version) AS version FROM migrations',
  );
  if (version > files.length) {
    throw new UserError(
      `This store has format ${version}, from a newer Turntree; this one reads up to format ${files.length}. Upgrade Turntree.`,
    );
  }
  for (const [i, file] of files.entries()) {
    if (i < version) continue;
    for (const statement of statementsIn(file))
      await execute(db, forDeployment(statement, deployment), {}, { seconds: 3600 });
    await db.insert('migrations', ['version'], Buffer.from(`${i + 1}\n`));
  }
}

/** The same store, migrated before its first use. A migration that fails is tried again at the next. */
export function migratedOnUse(db: Database): Database {
  const migrated = onceItWorks(() => migrate(db));
  return {
    ...db,
    run: (...args) => migrated().then(() => db.run(...args)),
    insert: (...args) => migrated().then(() => db.insert(...args)),
  };
}
