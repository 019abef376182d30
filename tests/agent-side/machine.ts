// A scratch home with the built program, and a server that keeps all that it is sent.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { BIN, removeFolder, scratchFolder } from '../support/collector';

export const VENDORS = ['claude-code', 'codex', 'gemini-cli', 'opencode', 'cursor', 'windsurf'];

const cleanUps: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

export function afterTest(cleanUp: () => unknown) {
  cleanUps.push(cleanUp);
}

export function newMachine(files: Record<string, string | Buffer> = {}) {
  const home = realpathSync(scratchFolder());
  afterTest(() => removeFolder(home));
  const path = (name: string) => join(home, name);

  async function exec([program, ...args]: string[], { env = {}, input = '' as string | null, cwd = '' } = {}) {
    const child = spawn(program, args, { env: { HOME: home, ...env }, cwd: path(cwd) });
    child.stdin.on('error', () => {});
    if (input !== null) child.stdin.end(input);
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { code, stdout, stderr };
  }

  const machine = {
    home,
    path,
    exec,
    run: (args: string[], options = {}) => exec([process.execPath, BIN, ...args], options),
    read: (name: string) => readFileSync(path(name), 'utf8'),
    json: (name: string) => JSON.parse(machine.read(name)),
    mode: (name: string) => statSync(path(name)).mode & 0o777,
    write(name: string, content: string | Buffer, mode?: number) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), content, { mode });
    },
    /** Every file and folder, with its permissions and bytes. */
    snapshot: (under = '') =>
      Object.fromEntries(
        (existsSync(path(under)) ? readdirSync(path(under), { recursive: true, encoding: 'utf8' }) : []).map((name) => {
          const file = join(path(under), name);
          const stats = statSync(file, { throwIfNoEntry: false });
          return [name, stats?.isFile() ? `${stats.mode.toString(8)} ${readFileSync(file, 'latin1')}` : 'folder'];
        }),
      ),
    spooled: () =>
      (existsSync(path('.config/turntree/spool'))
        ? readdirSync(path('.config/turntree/spool'), { recursive: true, encoding: 'utf8' })
        : []
      )
        .filter((name) => name.endsWith('.json'))
        .map((name) => `.config/turntree/spool/${name}`),
  };
  for (const [name, content] of Object.entries(files)) machine.write(name, content);
  return machine;
}

/** `status` can be changed. With 0 it never answers, and with -1 it drops the connection. */
export async function startSink() {
  const server = createServer(async (request, response) => {
    const [body, { status }] = [await text(request).catch(() => undefined), sink];
    if (status < 0) return request.socket.destroy();
    if (body === undefined) return;
    sink.seen.push({ path: request.url, headers: request.headers, body, status });
    if (status > 0) response.writeHead(status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const sink = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    status: 200,
    seen: [],
    accepted: () => sink.seen.filter(({ status }) => status === 200),
    stop: () => server.close().closeAllConnections(),
  };
  afterTest(sink.stop);
  return sink;
}
