import { Command } from 'commander';
import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { findRunningCollector, type RunningCollector } from '../data-folder';
import type { UpkeepState } from '../store/upkeep-state';
import { UserError } from '../user-error';
import { dataDirFlag, flag } from './flags';
import { runCollector } from './serve';
import { addServeOptions, type ServeOptions } from './serve-options';

export type StoreOptions = Pick<ServeOptions, 'dataDir' | 'clickhouseUrl'>;

export function addStoreOptions(command: Command): Command {
  return command
    .addOption(dataDirFlag())
    .addOption(flag('--clickhouse-url <url>', 'the server, if no collector is running on this data folder'));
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
    const [reply] = (await once(sent, 'response')) as [IncomingMessage];
    if (reply.statusCode !== 200) throw new UserError(`The collector refused: ${await text(reply)}`);
    return reply;
  }

  async json<Reply>(task: string, body?: object): Promise<Reply> {
    return (await json(await this.call(task, body))) as Reply;
  }

  state(): Promise<UpkeepState & { format: number }> {
    return this.json('state');
  }
}

/** Runs a task against the collector that has the data folder. If there is none, one is started for it, on spare ports. */
export async function withAdmin(
  { dataDir, clickhouseUrl }: StoreOptions,
  task: (admin: Admin) => Promise<void>,
): Promise<void> {
  const running = await findRunningCollector(dataDir);
  if (running) return task(new Admin(running));
  const own = await runCollector({ ...defaultServeOptions(), dataDir, clickhouseUrl, port: 0, grpcPort: 0 });
  try {
    await task(new Admin((await findRunningCollector(dataDir))!));
  } finally {
    await own.stop();
  }
}
