// purge, rebuild, backup and restore. They work through the collector that has the data folder, or start one for the while.
import { Option, type Command } from 'commander';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline as connect } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import type { JsonObject } from '../../schema/json';
import { findRunningCollector } from '../data-folder';
import { readJsonLines } from '../vendors/json-lines';
import { messageOf, UserError } from '../user-error';
import { withAdmin, addStoreOptions, type Admin, type StoreOptions } from './admin';

async function untilDone(admin: Admin): Promise<void> {
  for (let shown = ''; ; await sleep(100)) {
    const state = await admin.state();
    if (state.error) throw new UserError(`It failed, and the collector will try again: ${state.error}`);
    if (state.purgeWanted === state.purgeDone && state.rebuildWanted === state.rebuildDone) return;
    const progress = state.rebuildProgress ? `Rebuilding: ${Math.floor(Number(state.rebuildProgress) * 100)}%` : shown;
    if (progress !== shown) process.stderr.write(process.stderr.isTTY ? `${progress}\r` : `${progress}\n`);
    shown = progress;
  }
}

async function purge(options: StoreOptions & { session?: string; user?: string }): Promise<void> {
  const [kind, value] = options.session ? ['session', options.session] : ['user', options.user];
  if (!value) throw new UserError('Say what to purge: --session <id> or --user <name>.');
  await withAdmin(options, async (admin) => {
    const { turns, found } = await admin.json<{ turns: number; found: boolean }>('purge', { kind, value });
    if (!found)
      throw new UserError(`The store has nothing of the ${kind} ${JSON.stringify(value)}. Nothing was purged.`);
    await untilDone(admin);
    console.log(`Purged the ${kind}, with ${turns} ${turns === 1 ? 'turn' : 'turns'}.`);
  });
}

async function rebuild(admin: Admin): Promise<void> {
  await admin.json('rebuild');
  await untilDone(admin);
}

async function* backupPages(file: string): AsyncGenerator<JsonObject> {
  const damaged = (cause: string): never => {
    throw new Error(cause);
  };
  try {
    // An error in either stream ends the reading of the last.
    const bytes = connect(createReadStream(file), createGunzip(), () => {});
    for await (const lines of readJsonLines(bytes, damaged)) yield* lines;
  } catch (cause) {
    throw new UserError(`${file} is not a whole Turntree backup: ${messageOf(cause)}.`, { cause });
  }
}

/** Reads the whole file, so that a damaged one is refused before any of it is used. Gives its format. */
async function verify(file: string): Promise<number> {
  let [first, last]: (JsonObject | undefined)[] = [];
  for await (const page of backupPages(file)) [first, last] = [first ?? page, page];
  if (first?.turntree !== 'backup' || last?.turntree !== 'end')
    throw new UserError(`${file} is not a whole Turntree backup.`);
  return Number(first.format);
}

async function backup(file: string, options: StoreOptions): Promise<void> {
  const partial = `${file}.partial`;
  await withAdmin(options, async (admin) => {
    try {
      await pipeline(await admin.call('backup'), createWriteStream(partial, { mode: 0o600, flush: true }));
      await rename(partial, file);
    } catch (cause) {
      await rm(partial, { force: true });
      throw new UserError(`The backup could not be written to ${file}: ${messageOf(cause)}`, { cause });
    }
  });
  console.log(`Backed up to ${file}. It holds prompts and source code, so keep it private.`);
}

async function restore(file: string, options: StoreOptions): Promise<void> {
  const format = await verify(file);
  await withAdmin(options, async (admin) => {
    if (format > (await admin.state()).format)
      throw new UserError(`${file} has format ${format}, from a newer Turntree. Upgrade Turntree.`);
    for await (const page of backupPages(file)) if (!page.turntree) await admin.json('restore', page);
    await rebuild(admin);
  });
  console.log('Restored.');
}

/** A mistyped folder, or that of a stopped collector on a server, must not become a new, empty store that the command then succeeds on. */
async function requireStore(command: Command): Promise<void> {
  const { dataDir, clickhouseUrl } = command.opts<StoreOptions>();
  if (clickhouseUrl || existsSync(join(dataDir, 'clickhouse')) || (await findRunningCollector(dataDir))) return;
  throw new UserError(`There is no store in ${dataDir}. Pass --data-dir or --clickhouse-url.`);
}

export function addUpkeepCommands(program: Command): void {
  const add = (name: string, description: string): Command =>
    addStoreOptions(program.command(name).description(description));
  add('purge', 'delete a session or a user for good')
    .addOption(new Option('--session <id>', 'the session to delete').conflicts('user'))
    .option('--user <name>', 'the user whose sessions so far to delete, as the pages show the name')
    .hook('preAction', requireStore)
    .action(purge);
  add('rebuild', 'assemble all turns again from the stored records')
    .hook('preAction', requireStore)
    .action((options: StoreOptions) => withAdmin(options, rebuild).then(() => console.log('Rebuilt.     ')));
  add('backup', 'write the whole store to one portable file')
    .argument('<file>')
    .hook('preAction', requireStore)
    .action(backup);
  add('restore', 'add a backup to the store').argument('<file>').action(restore);
}
