// Opens a private copy of OpenCode's SQLite file, so that a running OpenCode is never locked out or written to.
import { chmod, constants, copyFile, mkdtemp, open, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Database } from 'node-sqlite3-wasm';

const WAL_HEADER_BYTES = 32;
const MAX_TRIES = 5;

export function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}

/** While the log's header stays the same, the log holds every page that has changed in the main file. */
async function generationOf(path: string): Promise<string> {
  const log = await open(`${path}-wal`).catch(ignoreMissing);
  const read = await log?.read(Buffer.alloc(WAL_HEADER_BYTES)).finally(() => log.close());
  return read?.bytesRead ? read.buffer.toString('hex') : String((await stat(path)).mtimeMs);
}

async function copyAtRest(path: string, copy: string): Promise<void> {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const before = await generationOf(path);
    await Promise.all([rm(copy, { force: true }), rm(`${copy}-wal`, { force: true })]);
    await copyFile(path, copy, constants.COPYFILE_FICLONE);
    await copyFile(`${path}-wal`, `${copy}-wal`, constants.COPYFILE_FICLONE).catch(ignoreMissing);
    if (before === (await generationOf(path))) return;
  }
  throw new Error('OpenCode kept rewriting it while it was being read; try again when OpenCode is idle');
}

/** Yields what `read` does, and then removes the copy. */
export async function* readDatabase<Item>(path: string, read: (db: Database) => Iterable<Item>): AsyncGenerator<Item> {
  const sqlite = await import('node-sqlite3-wasm');
  const folder = await mkdtemp(join(tmpdir(), 'turntree-opencode-'));
  const copy = join(folder, 'copy.db');
  const files = [copy, `${copy}-wal`];
  let db: Database | undefined;
  try {
    await copyAtRest(path, copy);
    await Promise.all(files.map((file) => chmod(file, 0o600).catch(ignoreMissing)));
    db = new sqlite.Database(copy);
    // This build has no shared memory, and reads a write-ahead log only under an exclusive lock.
    db.exec('PRAGMA locking_mode = EXCLUSIVE');
    db.get('SELECT count(*) FROM sqlite_schema');
    // The copy holds credentials too. Once it is open it needs no name, and so cannot outlive a killed import.
    if (process.platform !== 'win32') await Promise.all(files.map((file) => rm(file, { force: true })));
    yield* read(db);
  } finally {
    db?.close();
    await rm(folder, { recursive: true, force: true });
  }
}
