// Runs MLflow's tracking server on loopback, with its default SQLite store and number of workers.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { delimiter, dirname, join, resolve } from 'node:path';
import { waitFor } from '../tests/support/collector';
import { exchange } from './measure/http';

const START_LIMIT_MS = 180_000;

export function findMlflow() {
  const named = process.env.TURNTREE_BENCH_MLFLOW;
  if (named) return resolve(named);
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => resolve(folder, 'mlflow'))
    .find(existsSync);
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function startMlflow(program: string, home: string) {
  const port = await freePort();
  const store = `sqlite:///${join(home, 'mlflow.db')}`;
  const child = spawn(program, ['server', '--host', '127.0.0.1', '--port', `${port}`, '--backend-store-uri', store], {
    cwd: home,
    // Its workers are processes, which are stopped as a group.
    detached: true,
    env: {
      HOME: home,
      TMPDIR: home,
      PATH: dirname(program),
      MLFLOW_DISABLE_TELEMETRY: 'true',
      // Tracing does not need the job runner, whose processes would take CPU from it.
      MLFLOW_SERVER_ENABLE_JOB_EXECUTION: 'false',
    },
  });
  await once(child, 'spawn');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const closed = once(child, 'close');
  const kill = () => child.exitCode === null && process.kill(-child.pid, 'SIGKILL');
  // Ctrl-C does not reach a group of its own.
  const interrupted = () => (kill(), process.exit(130));
  process.once('SIGINT', interrupted);

  const url = `http://127.0.0.1:${port}`;
  async function stop() {
    process.off('SIGINT', interrupted);
    kill();
    await closed;
  }
  async function version() {
    if (child.exitCode !== null) throw new Error(`MLflow did not start: ${output}`);
    const reply = await exchange(`${url}/version`).catch(() => undefined);
    return reply?.status === 200 && reply.text;
  }
  try {
    return { url, pid: child.pid, version: await waitFor(version, 'MLflow to start', START_LIMIT_MS), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
