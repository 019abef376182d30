// Runs the built collector as a child process, with an empty environment and a scratch home.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '../../collector-processor/package';
import type { Request } from './recordings';

export const VIEWER_TOKEN = 'test-viewer-token-0123456789';
export const BIN = packagePath('dist', 'turntree.js');

export function scratchFolder() {
  return mkdtempSync(join(tmpdir(), 'turntree-test-'));
}

export function removeFolder(folder: string) {
  rmSync(folder, { recursive: true, force: true });
}

function launch(args: string[], home: string, env: Record<string, string | undefined>, wrapper: string[] = []) {
  const [command, ...rest] = [...wrapper, process.execPath, BIN, ...args];
  const child = spawn(command, rest, { env: { HOME: home, ...env } });
  const text = { stdout: '', stderr: '' };
  child.stdout.on('data', (chunk) => (text.stdout += chunk));
  child.stderr.on('data', (chunk) => (text.stderr += chunk));
  return { child, text, exited: once(child, 'close') };
}

/** Runs a command to its end. */
export async function runTurntree(args: string[], { home = undefined as string, env = {}, input = '' } = {}) {
  const folder = home ?? scratchFolder();
  const { child, text, exited } = launch(args, folder, env);
  child.stdin.on('error', () => {}).end(input);
  const [code] = await exited;
  if (!home) removeFolder(folder);
  return { code: code as number, ...text };
}

export async function waitFor<T>(check: () => T | Promise<T>, what = 'a condition', limitMs = 90_000): Promise<T> {
  for (const end = Date.now() + limitMs; Date.now() < end; await sleep(20)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

export interface CollectorOptions {
  args?: string[];
  env?: Record<string, string | undefined>;
  /** Folders that are given are kept after `stop`. */
  home?: string;
  dataDir?: string;
  /** A command that runs the collector, such as one that sets a limit. */
  wrapper?: string[];
}

export async function startCollector(options: CollectorOptions = {}) {
  const home = options.home ?? scratchFolder();
  const dataDir = options.dataDir ?? join(home, 'data');
  const env = { TURNTREE_VIEWER_TOKEN: VIEWER_TOKEN, ...options.env } as Record<string, string>;
  const args = ['serve', '--port', '0', '--grpc-port', '0', '--data-dir', dataDir, ...(options.args ?? [])];
  const { child, text, exited } = launch(args, home, env, options.wrapper);
  const [, url, grpcPort] = await waitFor(() => {
    if (child.exitCode !== null || child.signalCode) throw new Error(`The collector did not start: ${text.stderr}`);
    return /listening at (\S+), .* port (\d+)/.exec(text.stdout);
  }, 'the collector to start');
  const ingestAuth = env.TURNTREE_INGEST_TOKEN ? { authorization: `Bearer ${env.TURNTREE_INGEST_TOKEN}` } : {};

  const collector = {
    url,
    grpcPort: Number(grpcPort),
    home,
    dataDir,
    pid: child.pid,
    output: () => text.stdout + text.stderr,
    /** A request with the viewer token. `path` starts at the root. */
    fetch: (path: string, init: RequestInit = {}) =>
      fetch(url + path, { ...init, headers: { authorization: `Bearer ${VIEWER_TOKEN}`, ...init.headers } }),
    /** `path` is under /api/v1/. */
    async get(path: string) {
      const reply = await collector.fetch(`/api/v1/${path}`);
      if (!reply.ok) throw new Error(`GET ${path}: ${reply.status} ${await reply.text()}`);
      return JSON.parse(await reply.text());
    },
    post: ({ path, headers, body }: Request) =>
      fetch(url + path, { method: 'POST', headers: { ...ingestAuth, ...headers }, body }),
    async send(request: Request) {
      const reply = await collector.post(request);
      const answer = await reply.text();
      if (!reply.ok) throw new Error(`POST ${request.path}: ${reply.status} ${answer}`);
    },
    /** Sends the requests, `width` at a time, and waits until they show. */
    async ingest(requests: Iterable<Request>, width = 8) {
      const queue = requests[Symbol.iterator]();
      const sender = async () => {
        for (let next = queue.next(); !next.done; next = queue.next()) await collector.send(next.value);
      };
      await Promise.all(Array.from({ length: width }, sender));
      await collector.settle();
    },
    settle: () => waitFor(async () => (await collector.get('status')).pending === 0, 'all records to be stored'),
    /** A session's turns in order, each with its `spans` and `agents`. */
    async turnsOf(sessionId: string) {
      const { turns } = await collector.get(`sessions/${encodeURIComponent(sessionId)}`);
      return Promise.all(
        turns.map(async ({ id }) => ({
          ...(await collector.get(`turns/${id}`)),
          agents: (await collector.get(`turns/${id}/agents`)).agents,
        })),
      );
    },
    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      const [code] = await exited;
      if (!options.home) removeFolder(home);
      return code as number | null;
    },
  };
  return collector;
}

export type Collector = Awaited<ReturnType<typeof startCollector>>;
