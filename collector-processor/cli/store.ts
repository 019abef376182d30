// Which store a collector uses, and its part in it.
import { existsSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { ensureStoreId } from '../data-folder';
import type { Batch } from '../pipeline/batch';
import { embeddedDestination, type Destination } from '../pipeline/destination';
import { SharedDestination } from '../pipeline/shared-destination';
import { digest } from '../record/text';
import { execute, type Database } from '../store/database';
import { openEmbedded } from '../store/embedded';
import { migrate, migratedOnUse } from '../store/migrate';
import { openServer, ServerUnreachable } from '../store/server';
import { messageOf, UserError } from '../user-error';
import type { ServeOptions } from './serve-options';

export function checkRole({ role, clickhouseUrl, forward }: ServeOptions): void {
  if (role !== 'all' && !clickhouseUrl) {
    throw new UserError(`--role ${role} needs a store that several collectors can share. Pass --clickhouse-url.`);
  }
  if (role === 'receive' && forward) {
    throw new UserError('Only the collector that assembles can forward. Pass --forward to that one.');
  }
}

/** A server that never answered is likely a wrong address. One that once did is having an outage, and ingest goes on. */
async function connect(address: string, dataDir: string): Promise<Database> {
  const db = migratedOnUse(await openServer(address));
  const { host, pathname } = new URL(address);
  const reachedBefore = join(dataDir, `reached-${digest(host + pathname)}`);
  try {
    await execute(db, 'SELECT 1');
  } catch (cause) {
    if (!(cause instanceof ServerUnreachable && existsSync(reachedBefore))) {
      throw cause instanceof UserError
        ? cause
        : new UserError(`ClickHouse at ${host} cannot be used: ${messageOf(cause)}`);
    }
    console.error(`${cause.message}. Records wait on disk until it is back.`);
  }
  if (!existsSync(reachedBefore)) writeFileSync(reachedBefore, '');
  return db;
}

export async function openStore({ clickhouseUrl, dataDir }: ServeOptions): Promise<Database> {
  if (clickhouseUrl) return connect(clickhouseUrl, dataDir);
  const db = await openEmbedded(dataDir);
  await migrate(db).catch(async (error: unknown) => {
    await db.close();
    throw error;
  });
  return db;
}

export function destinationFor(
  db: Database,
  { role, dataDir }: ServeOptions,
  onStored: (batches: readonly Batch[]) => void,
): Destination {
  if (db.kind === 'embedded') return embeddedDestination(db, onStored);
  // The same after a restart, and different in a copy of the machine.
  const holder = `${hostname()} ${ensureStoreId(dataDir)}`;
  return new SharedDestination(db, onStored, role === 'receive' ? undefined : holder);
}
