// ClickHouse's HTTP interface, as far as its client uses it, on the embedded engine. Run by clickhouse-front.ts.
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const { Session } = createRequire(import.meta.url)('chdb');
const [folder, credentials] = process.argv.slice(2);

/** A server's default limits. */
const MAX_URL = 1 << 20;
const MAX_FIELD = 128 << 10;
/** These are for the HTTP handler. Any other name must be a setting that the engine knows. */
const NOT_SETTINGS = new Set(['query', 'query_id', 'database', 'default_format', 'wait_end_of_query']);

const faults = { down: false, delayMs: 0, dropReplies: 0, dropTable: '' };
const idle = Array.from({ length: 3 }, () => new Session(folder));
const waiting = [];

const quoted = (text) => `'${text.replace(/[\\']/g, '\\$&').replaceAll('\0', '\\0')}'`;

async function withSession(task) {
  const session = idle.pop() ?? (await new Promise((take) => waiting.push(take)));
  try {
    return await task(session);
  } finally {
    if (waiting.length) waiting.shift()(session);
    else idle.push(session);
  }
}

async function runOn(session, search, body) {
  const given = [...search].filter(([name]) => !NOT_SETTINGS.has(name));
  const settings = given.filter(([name]) => !name.startsWith('param_'));
  const assignments = given.map(([name, value]) => `${name} = ${quoted(value)}`);
  const insert = /^INSERT INTO (\w+) \((.*)\) FORMAT (\w+)$/.exec(search.get('query') ?? '');
  try {
    await session.queryAsync(`USE ${search.get('database') ?? 'default'}; ${given.length ? `SET ${assignments}` : ''}`);
    if (!insert) {
      const format = search.get('default_format') ?? 'TabSeparated';
      return (await session.queryAsync(`${search.get('query') ?? ''}${body}`, { format })).text();
    }
    await session.insert({ table: insert[1], columns: insert[2].split(','), format: insert[3], values: body });
    return '';
  } finally {
    // On a server, settings last for one request.
    if (settings.length) await session.queryAsync(`SET ${settings.map(([name]) => `${name} = DEFAULT`)}`);
  }
}

function losesReply(search) {
  const table = /^INSERT INTO (\w+)/.exec(search.get('query') ?? '')?.[1];
  return table && (!faults.dropTable || faults.dropTable === table) && faults.dropReplies-- > 0;
}

const server = createServer({ maxHeaderSize: MAX_URL }, async (request, response) => {
  if (faults.down) return request.socket.destroy();
  try {
    const search = new URL(request.url, 'http://front').searchParams;
    if (request.headers.authorization !== `Basic ${Buffer.from(credentials).toString('base64')}`) {
      response.statusCode = 403;
      throw new Error(
        'Code: 516. DB::Exception: Authentication failed: password is incorrect. (AUTHENTICATION_FAILED)',
      );
    }
    if ([...search.values()].some((value) => Buffer.byteLength(value) > MAX_FIELD)) {
      throw new Error('Code: 1000. DB::Exception: HTML Form Exception: Field value too long. (POCO_EXCEPTION)');
    }
    const body = await buffer(request);
    if (faults.delayMs) await sleep(faults.delayMs);
    const output = await withSession((session) => runOn(session, search, body));
    if (losesReply(search)) request.socket.destroy();
    else response.end(output);
  } catch (error) {
    if (response.statusCode === 200) response.statusCode = 500;
    response.end(error.message);
  }
});

process.on('message', (change) => {
  const before = { ...faults };
  Object.assign(faults, change);
  if (faults.down) server.closeAllConnections();
  process.send(before);
});
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
server.listen(0, '127.0.0.1', () => process.send(server.address().port));
