import { Command } from 'commander';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { request, type IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import type { ErrorReply } from '../../schema/api';
import { ensureAdminToken, findRunningCollector, type RunningCollector } from '../data-folder';
import type { UpkeepState } from '../store/upkeep-state';
import { UserError } from '../user-error';
import { dataDirFlag, flag } from './flags';
import { launchCollector } from './serve';
import { addServeOptions, type ServeOptions } from './serve-options';

export type StoreOptions = Pick<ServeOptions, 'dataDir' | 'clickhouseUrl'>;

export function addStoreOptions(command: Command): Command {
  return command
    .addOption(dataDirFlag())
    .addOption(flag('--clickhouse-url <url>', 'work on this ClickHouse server, whatever the data folder holds'));
}

/** The options that `serve` has with no flag given. */
export function defaultServeOptions(): ServeOptions {
  return addServeOptions(new Command()).opts<ServeOptions>();
}

export class Admin {
  constructor(private readonly collector: RunningCollector) {}

  /** Unlike `fetch`, this has no time limit: a purge of a large store is slow to answer. */
  async call(task: string, body: object = {}): Promise<IncomingMessage> {
    const { url, adminToken } = this.collector;
    const sent = request(`${url}/admin/${task}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${adminToken}` },
    }).end(JSON.stringify(body));
    const [reply] = (await once(sent, 'response').catch((cause: unknown) => {
      throw new UserError('The collector stopped before it was done. Run the command again.', { cause });
    })) as [IncomingMessage];
    if (reply.statusCode !== 200)
      throw new UserError(`The collector refused: ${((await json(reply)) as ErrorReply).error}`);
    return reply;
  }

  async json<Reply>(task: string, body?: object): Promise<Reply> {
    return (await json(await this.call(task, body))) as Reply;
  }

  state(): Promise<UpkeepState & { format: number }> {
    return this.json('state');
  }
}

type Task = (admin: Admin) => Promise<void>;

async function withOwnCollector(store: StoreOptions, task: Task): Promise<void> {
  const own = await launchCollector({ ...defaultServeOptions(), ...store, port: 0, grpcPort: 0 });
  try {
    await task(new Admin({ url: own.url, adminToken: ensureAdminToken(store.dataDir) }));
  } finally {
    await own.stop();
  }
}

/** Runs a task against the collector that has the data folder. If there is none, one is started for it, on spare ports. */
export async function withAdmin({ dataDir, clickhouseUrl }: StoreOptions, task: Task): Promise<void> {
  if (clickhouseUrl) {
    // The data folder, its collector and its queue may belong to another store than the one that was named.
    const scratch = mkdtempSync(join(tmpdir(), 'turntree-'));
    return withOwnCollector({ dataDir: scratch, clickhouseUrl }, task).finally(() =>
      rmSync(scratch, { recursive: true, force: true }),
    );
  }
  const running = await findRunningCollector(dataDir);
  return running ? task(new Admin(running)) : withOwnCollector({ dataDir }, task);
}
