// The largest requests, and too many at once, on a collector whose heap is capped.
import { status } from '@grpc/grpc-js';
import { gzipSync } from 'node:zlib';
import { setTimeout as sleep } from 'node:timers/promises';
import { startCollector } from './support/collector';
import { expectSums, generateSession } from './support/generated';
import { grpcExport } from './support/grpc';
import { memoryOf } from './support/memory';
import { CLAUDE, claudeLog, logsRequest } from './support/otlp';
import { hookRequest } from './support/recordings';

const HEAP_MB = 1024;
/** With buffers and the embedded engine. */
const TOTAL_MB = 2048;
const NOW = Date.now();
let collector;

beforeEach(
  async () => (collector = await startCollector({ env: { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` } })),
);
afterEach(() => collector.stop('SIGKILL'));

async function expectWell() {
  const session = generateSession({ seed: 1 });
  await collector.ingest(session.requests);
  await expectSums(collector, session);
  if (process.platform === 'linux') expect(memoryOf(collector.pid).peak).toBeLessThan(TOTAL_MB);
}

/** Sends all at once, and again as an exporter would. Gives the refusals. */
async function sendAll(requests) {
  const refusals = new Set<string>();
  const send = async (request) => {
    for (;;) {
      const reply = await collector.post(request);
      const text = await reply.text();
      if (reply.ok) return;
      expect([reply.status, text]).toEqual([429, expect.stringContaining('at once')]);
      refusals.add(`${reply.status} retry-after ${reply.headers.get('retry-after')}`);
      await sleep(500);
    }
  };
  await Promise.all(requests.map(send));
  await collector.settle();
  return [...refusals];
}

test('too much at once is asked to wait, and all of it counts once in the end', async () => {
  const requests = Array.from({ length: 24 }, (_, i) => {
    const { path, headers, body } = logsRequest([claudeLog(`s${i}`, 'user_prompt', NOW, { 'prompt.id': 'p' })], CLAUDE);
    return { path, headers, body: Buffer.from(body.toString().padEnd(30 << 20)) };
  });
  expect(await sendAll(requests)).toEqual(['429 retry-after 1']);
  expect((await collector.get('sessions')).sessions.map((session) => session.turnCount)).toEqual(requests.map(() => 1));
  await expectWell();
});

test('too much at once over gRPC is held back or asked to wait, and is not read from a sender that may not ingest', async () => {
  // One field of 60 MiB that OTLP does not know.
  const body = Buffer.concat([Buffer.from([0x7a, 0x80, 0x80, 0x80, 30]), Buffer.alloc(60 << 20)]);
  const codes = async (headers) =>
    new Set(await Promise.all(Array.from({ length: 32 }, () => grpcExport(collector, { body, headers }))));
  expect(await codes({ origin: 'null' })).toEqual(new Set([status.PERMISSION_DENIED]));
  expect((await codes({})).add(status.UNAVAILABLE)).toEqual(new Set([status.OK, status.UNAVAILABLE]));
  await expectWell();
});

test('small bodies that each unpack to the limit do not add up', async () => {
  const headers = { 'content-type': 'application/json', 'content-encoding': 'gzip' };
  const body = gzipSync('{}'.padEnd(64 << 20), { level: 1 });
  await sendAll(Array(32).fill({ path: '/v1/logs', headers, body }));
  await expectWell();
});

test('a body at the limit is taken, as many records or as one text', async () => {
  const records = Array.from({ length: 200_000 }, (_, i) =>
    claudeLog('many', 'plugin_loaded', NOW + i, { note: 'n'.repeat(110) }),
  );
  const requests = [
    logsRequest(records, CLAUDE),
    hookRequest('claude-code', {
      session_id: 'one',
      hook_event_name: 'UserPromptSubmit',
      prompt: 'token=a '.repeat(8e6),
    }),
  ];
  for (const request of requests) {
    expect(request.body.length).toBeGreaterThan(60 << 20);
    await collector.ingest([request]);
  }
  expect((await collector.get('sessions/one')).prompt).toMatch(/^token=\[masked\]/);
  await expectWell();
});

test('a text that holds millions of objects as JSON is masked without being parsed', async () => {
  const prompt = `["token=hunter2",${'{},'.repeat(2e7)}{}]`;
  await collector.ingest([
    hookRequest('claude-code', { session_id: 'one', hook_event_name: 'UserPromptSubmit', prompt }),
  ]);
  expect((await collector.get('sessions/one')).prompt).toMatch(/^\["token=\[masked\]",{}/);
  await expectWell();
});

test('the most objects that a request may have are taken', async () => {
  await collector.ingest([
    { path: '/v1/hooks/claude-code', headers: {}, body: `{"a":[${'{},'.repeat(3_999_990)}{}]}` },
  ]);
  await expectWell();
});
