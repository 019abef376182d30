import { strictEqual } from 'node:assert';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Load } from '../load/load';
import { get, type Server } from '../measure/http';
import { ingest } from '../measure/ingest';
import { inScratchFolder, using } from '../measure/servers';

export async function startBaseline(folder: string) {
  // scripts/bench.mjs bundles the server beside the benchmarks.
  const child = fork(join(__dirname, 'baseline-server.js'), [folder], { env: { HOME: folder } });
  const exited = once(child, 'exit');
  const failed = exited.then(() => Promise.reject(new Error('The baseline did not start.')));
  const [port] = await Promise.race([once(child, 'message'), failed]);
  return {
    url: `http://127.0.0.1:${port}`,
    pid: child.pid,
    async stop() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}

export const withBaseline = <Result>(task: (baseline: Server) => Promise<Result>) =>
  inScratchFolder((folder) => using(startBaseline(folder), task));

/** Into an empty baseline. Throws unless every record is then in its table. */
export async function fillBaseline(baseline: Server, load: Load) {
  const cost = await ingest(baseline, load);
  strictEqual(Number((await get(baseline, 'count'))[0].records), load.records);
  return cost;
}
