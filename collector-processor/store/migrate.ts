import { readdirSync, readFileSync } from 'node:fs';
import { packagePath } from '../package';
import { UserError } from '../user-error';
import { execute, select, type Database } from './database';

const FOLDER = packagePath('schema', 'migrations');

/**
 * Without the three fsync settings a power cut loses merged rows. Without the clean-up settings, small inserts leave
 * thousands of dead parts. The floor on free space leaves room to delete, which a full disk would make impossible.
 */
const EMBEDDED_TABLE_SETTINGS = `fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1,
  cleanup_delay_period = 1, max_cleanup_delay_period = 5, cleanup_delay_period_random_add = 1,
  min_free_disk_bytes_to_perform_insert = ${64 << 20}`;

const BOOKKEEPING = `CREATE TABLE IF NOT EXISTS migrations (version UInt32)
ENGINE = ReplacingMergeTree ORDER BY version SETTINGS index_granularity = 256`;

/** Every table's statement ends in a SETTINGS clause, which this extends. */
function forDriver(statement: string, db: Database): string {
  return db.kind === 'embedded' && statement.startsWith('CREATE TABLE') ? `${statement}, ${EMBEDDED_TABLE_SETTINGS}` : statement;
}

function statementsIn(file: string): string[] {
  const sql = readFileSync(`${FOLDER}/${file}`, 'utf8').replace(/^\s*--.*$/gm, '');
  return sql.split(/;\s*$/m).map((statement) => statement.trim()).filter(Boolean);
}

/** Brings the store to this release's format. Each statement can be repeated, so an interrupted run is safe. */
export async function migrate(db: Database): Promise<void> {
  const files = readdirSync(FOLDER).sort();
  await execute(db, forDriver(BOOKKEEPING, db));
  const [{ version } = { version: 0 }] = await select<{ version: number }>(db, 'SELECT max(version) AS version FROM migrations');
  if (version > files.length) {
    throw new UserError(
      `This store has format ${version}, from a newer Turntree; this one reads up to format ${files.length}. Upgrade Turntree.`,
    );
  }
  for (const [i, file] of files.entries()) {
    if (i < version) continue;
    for (const statement of statementsIn(file)) await execute(db, forDriver(statement, db), {}, { seconds: 3600 });
    await db.insert('migrations', ['version'], Buffer.from(`${i + 1}\n`));
  }
}
