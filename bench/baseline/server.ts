// The baseline: a plain trace store on the same engine. It builds no trees, masks nothing, and replies from memory.
import { Session } from 'chdb';
import { writeFile } from 'node:fs/promises';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { flatten } from './flatten';
import { COUNT, CREATE_TABLE, MATCHING_TRACES, NEWEST_TRACES, ROLLUPS, SPANS } from './sql';

/** Rows gather for this long, or until there are this many. Large inserts are the engine's cheapest. */
const BATCH = { ms: 50, rows: 10_000 };

const folder = process.argv[2];
const [writer, reader] = [0, 1].map(() => {
  const session = new Session(join(folder, 'clickhouse'));
  // Named as Turntree's database is, so that the same tools can measure both.
  session.query('CREATE DATABASE IF NOT EXISTS turntree; USE turntree');
  return session;
});
writer.query(CREATE_TABLE);

const waiting: Buffer[] = [];
const rows = { received: 0, stored: 0 };

/** Through a file, which is the quickest way into the embedded engine, and the one that Turntree takes. */
async function insertForever() {
  const file = join(folder, 'rows.json');
  for (;;) {
    if (rows.received - rows.stored < BATCH.rows) await sleep(BATCH.ms);
    if (!waiting.length) continue;
    const upTo = rows.received;
    await writeFile(file, Buffer.concat(waiting.splice(0)));
    await writer.queryAsync(`INSERT INTO telemetry FROM INFILE '${file}' FORMAT JSONEachRow`);
    rows.stored = upTo;
  }
}

async function receive(request: IncomingMessage) {
  const lines = flatten(request.url, JSON.parse(Buffer.concat(await request.toArray()).toString()));
  waiting.push(Buffer.from(lines.join('')));
  rows.received += lines.length;
  return '{}';
}

/** The engine's JSON goes out as it is, unparsed. */
async function select(sql: string, params = {}) {
  const lines = (await reader.queryBindAsync(sql, params, { format: 'JSONEachRow' })).text();
  return `[${lines.trimEnd().replaceAll('\n', ',')}]`;
}

async function list(q: string | null) {
  const traces = JSON.parse(await (q ? select(MATCHING_TRACES, { pattern: `%${q}%` }) : select(NEWEST_TRACES)));
  const ids = traces.map((trace) => trace.trace_id);
  return `{"turns":${ids.length ? await select(ROLLUPS, { ids }) : '[]'}}`;
}

/** Its paths are Turntree's, so that one client drives both. */
async function answer(request: IncomingMessage) {
  if (request.method === 'POST') return receive(request);
  const { pathname, searchParams } = new URL(request.url, 'http://baseline');
  const [name, id] = pathname.split('/').slice(3);
  if (name === 'status') return JSON.stringify({ pending: rows.received - rows.stored });
  if (name === 'count') return select(COUNT);
  return id ? `{"spans":${await select(SPANS, { id })}}` : list(searchParams.get('q'));
}

const server = createServer((request, reply) =>
  answer(request).then(
    (text) => reply.end(text),
    (error) => reply.writeHead(500).end(String(error)),
  ),
);
server.keepAliveTimeout = 300_000;
server.listen(0, '127.0.0.1', () => process.send((server.address() as AddressInfo).port));
process.on('disconnect', () => process.exit());
void insertForever();
