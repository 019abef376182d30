import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { packagePath } from '../collector-processor/package';
import { messageType } from '../collector-processor/receive/otlp-proto';
import { startCollector } from './support/collector';
import { CLAUDE, claudeLog, jsonRequest, keyValues, logsRequest, spansRequest } from './support/otlp';
import { hookRequest } from './support/recordings';

let collector;
beforeAll(async () => (collector = await startCollector()));
afterAll(() => collector.stop());

const JSON_TYPE = { 'content-type': 'application/json' };
const NOW = Date.now();
const answer = async (request) => {
  const reply = await collector.post(request);
  return [reply.status, await reply.text()];
};
const rootSpan = (session, fields = {}) => ({
  name: 'claude_code.interaction',
  traceId: 'ab'.repeat(16),
  spanId: 'cd'.repeat(8),
  startTimeUnixNano: '1790000000123456789',
  endTimeUnixNano: '1790000001123456789',
  attributes: keyValues({ 'session.id': session, user_prompt: 'Hello' }),
  ...fields,
});
async function rootRecord(session) {
  await collector.settle();
  const [turn] = await collector.turnsOf(session);
  return (await collector.get(`turns/${turn.id}/spans/${turn.spans[0].id}`)).records[0].content;
}

test.each([
  ['http', 'none'],
  ['http', 'gzip'],
  ['proto', 'none'],
  ['grpc', 'none'],
  ['grpc', 'gzip'],
])("takes the OpenTelemetry SDK's %s exporter, with compression %s", async (exporter, compression) => {
  const url = exporter === 'grpc' ? `http://127.0.0.1:${collector.grpcPort}` : `${collector.url}/v1/traces`;
  const session = `${exporter}-${compression}`;
  const extras = { zero: 0, negative: -7, no: false, half: 0.5, list: ['a', 'b'], empty: '' };
  const settings = JSON.stringify({ exporter, url, compression, session, extras, resource: CLAUDE });
  const sender = packagePath('tests', 'support', 'sdk-sender.mjs');
  const { stdout: traceId } = await promisify(execFile)(process.execPath, [sender, settings], { env: {} });

  expect(await rootRecord(session)).toMatchObject({ timeNs: '1790000000123456789', attributes: extras });
  const turn = await collector.get(`turns/${traceId.trim()}`);
  expect(turn).toMatchObject({ prompt: 'Grüß 🌳', llmCalls: 1, tokens: { input: 3, output: 5 }, costEstimated: true });
});

test('reads upper-case ids, 64-bit numbers and unknown fields, exactly', async () => {
  const span = rootSpan('loose', { traceId: 'AB'.repeat(16), startTimeUnixNano: '<start>', fromTheFuture: { a: [1] } });
  span.attributes.push({ key: 'wide', value: { intValue: '<wide>' } }, { key: 'quoted', value: { intValue: '12' } });
  const request = spansRequest([span], CLAUDE);
  await collector.send({
    ...request,
    body: `\uFEFF${request.body.replace('"<start>"', '1790000000123456789').replace('"<wide>"', '9007199254740993')}`,
  });
  expect(await rootRecord('loose')).toMatchObject({
    traceId: 'ab'.repeat(16),
    timeNs: '1790000000123456789',
    attributes: { wide: '9007199254740993', quoted: 12 },
  });
});

test('keeps the rest of a batch that has bad records, and says so', async () => {
  let deep = { stringValue: 'x' };
  for (let i = 0; i < 70; i++) deep = { arrayValue: { values: [deep] } };
  const bad = [
    { traceId: 'nothex' },
    { spanId: '' },
    { startTimeUnixNano: 'noon' },
    { attributes: [{ key: 'deep', value: deep }] },
  ];
  const [status, text] = await answer(
    spansRequest([...bad.map((fields) => rootSpan('bad', fields)), null, rootSpan('partial')], CLAUDE),
  );
  expect([status, JSON.parse(text)]).toEqual([
    200,
    { partialSuccess: { rejectedSpans: '5', errorMessage: expect.stringContaining('traceId is not 32 hex digits') } },
  ]);
  expect((await rootRecord('partial')).name).toBe('claude_code.interaction');
});

test('answers protobuf in protobuf', async () => {
  const body = messageType('traces')
    .encode({ resourceSpans: [{ scopeSpans: [{ spans: [{ traceId: Buffer.from('short') }] }] }] })
    .finish();
  const headers = { 'content-type': 'application/x-protobuf' };
  const decoded = async (type, bytes) =>
    messageType(type)
      .decode(Buffer.from(await (await collector.post({ path: '/v1/traces', headers, body: bytes })).arrayBuffer()))
      .toJSON();
  expect((await decoded('Reply', body)).partialSuccess.rejected).toBe('1');
  expect((await decoded('Failure', Buffer.from([0x0a, 0x7f]))).message).toContain('not an OTLP traces request');
});

test('takes every kind of metric, and empty requests', async () => {
  const dataPoints = [
    {
      timeUnixNano: '1790000000000000000',
      asInt: '3',
      count: '2',
      bucketCounts: ['1', 1],
      positive: { bucketCounts: [2] },
    },
  ];
  const metrics = ['sum', 'gauge', 'histogram', 'exponentialHistogram', 'summary'].map((kind) => ({
    name: kind,
    [kind]: { dataPoints },
  }));
  expect(await answer(jsonRequest('/v1/metrics', { resourceMetrics: [{ scopeMetrics: [{ metrics }] }] }))).toEqual([
    200,
    '{}',
  ]);
  expect(await answer(jsonRequest('/v1/logs', {}))).toEqual([200, '{}']);
  expect(await answer({ path: '/v1/logs', headers: { 'content-type': 'application/x-protobuf' }, body: '' })).toEqual([
    200,
    '',
  ]);
});

function nestedProtobuf(levels) {
  let bytes = Buffer.alloc(0);
  const wrap = (field) =>
    (bytes = Buffer.concat([Buffer.from([(field << 3) | 2, (bytes.length & 127) | 128, bytes.length >> 7]), bytes]));
  for (let i = 0; i < levels; i++) [1, 5].forEach(wrap);
  [2, 1, 1, 1].forEach(wrap);
  return bytes;
}

test.each([
  [400, /not JSON/, () => ({ path: '/v1/logs', headers: JSON_TYPE, body: '{"resourceLogs": [' })],
  [400, /resourceLogs is not a list/, () => jsonRequest('/v1/logs', { resourceLogs: 7 })],
  [400, /not gzip/, () => ({ path: '/v1/logs', headers: { ...JSON_TYPE, 'content-encoding': 'gzip' }, body: '{}' })],
  [400, /nested more than 1024/, () => ({ path: '/v1/logs', headers: JSON_TYPE, body: '['.repeat(20e6) })],
  [
    400,
    /nested more than 64/,
    () => ({ path: '/v1/hooks/claude-code', headers: {}, body: `{"a":${'['.repeat(1e5)}${']'.repeat(1e5)}}` }),
  ],
  [
    400,
    /depth/,
    () => ({ path: '/v1/logs', headers: { 'content-type': 'application/x-protobuf' }, body: nestedProtobuf(1000) }),
  ],
  [400, /not a JSON object/, () => hookRequest('claude-code', [])],
  [400, /x-turntree-time/, () => hookRequest('claude-code', {}, NaN)],
  [404, /not a vendor/, () => hookRequest('nobody', {})],
  [
    413,
    /64 MiB/,
    () => ({
      path: '/v1/logs',
      headers: { ...JSON_TYPE, 'content-encoding': 'gzip' },
      body: gzipSync(Buffer.alloc(65 << 20), { level: 1 }),
    }),
  ],
  [413, /64 MiB/, () => ({ path: '/v1/logs', headers: JSON_TYPE, body: Buffer.alloc(65 << 20) })],
  [413, /200,000 records/, () => logsRequest(Array(200_001).fill({}))],
  [413, /4,000,000 objects/, () => ({ path: '/v1/logs', headers: JSON_TYPE, body: `{"a":[${'{},'.repeat(5e6)}{}]}` })],
  [
    413,
    /4,000,000 messages/,
    () => ({
      path: '/v1/logs',
      headers: { 'content-type': 'application/x-protobuf' },
      body: Buffer.alloc(1e7, '0a00', 'hex'),
    }),
  ],
  [415, /content type/, () => ({ path: '/v1/logs', headers: { 'content-type': 'text/plain' }, body: '{}' })],
  [
    415,
    /br.{1,2} is not supported/,
    () => ({ path: '/v1/logs', headers: { ...JSON_TYPE, 'content-encoding': 'br' }, body: '{}' }),
  ],
])('refuses with %i and %s', async (status, cause, request) => {
  expect(await answer(request())).toEqual([status, expect.stringMatching(cause)]);
});

test('odd values leave the rest of their batch whole', async () => {
  const prompts = [
    ['nul\0\t\\N\r\n', NOW],
    ['half \ud83d', NOW + 1],
    ['<bytes>', NOW + 2],
    ['x'.repeat(3 << 20), NOW + 3],
    ['long ago', NOW - 3650 * 86_400_000],
    ['far off', 1.8e13],
    ['no time', 0],
  ];
  const session = "it's\tan \\ odd\0 id/?";
  const request = logsRequest(
    prompts.map(([prompt, time], i) =>
      claudeLog(session, 'user_prompt', time, { prompt, 'prompt.id': `p${i}`, ['__proto__']: 1 }),
    ),
    CLAUDE,
  );
  const [before, after] = request.body.split('<bytes>');
  await collector.ingest([
    { ...request, body: Buffer.concat([Buffer.from(before), Buffer.from([0xff]), Buffer.from(after)]) },
  ]);

  const turns = await collector.turnsOf(session);
  expect(turns.map((turn) => turn.prompt.slice(0, 10))).toEqual([
    'long ago',
    'nul\0\t\\N\r\n',
    'half \ufffd',
    '\ufffd',
    'x'.repeat(10),
    'no time',
    'far off',
  ]);
  const { span } = await collector.get(`turns/${turns[4].id}/spans/${turns[4].spans[0].id}`);
  expect(span.prompt).toMatch(/^x{1048576}… \[cut by Turntree: 3145728 characters\]$/);
  expect(turns[0].resumeCommand).toBeNull();
});

test('spans that are their own ancestors leave the rest of their batch whole', async () => {
  const call = (own, parent) =>
    rootSpan('cycle', {
      name: 'claude_code.llm_request',
      spanId: own.repeat(16),
      parentSpanId: parent.repeat(16),
      attributes: keyValues({ 'session.id': 'cycle', request_id: own, output_tokens: 1 }),
    });
  const beside = rootSpan('beside', { traceId: 'ef'.repeat(16) });
  await collector.ingest([
    spansRequest([rootSpan('cycle'), call('1', '2'), call('2', '1'), call('3', '3'), beside], CLAUDE),
  ]);
  expect(await collector.get('sessions/cycle')).toMatchObject({ llmCalls: 3 });
  expect(await collector.get('sessions/beside')).toMatchObject({ prompt: 'Hello' });
});

test('a record of an unknown shape is kept, and counted once', async () => {
  const request = logsRequest([claudeLog('novel', 'brand_new_event', NOW)], CLAUDE);
  await collector.ingest([request, request]);
  const { unread, lastHeard } = await collector.get('status');
  expect(unread).toEqual([{ vendor: 'claude-code', name: 'brand_new_event', problem: 'unknown', count: 1 }]);
  expect(lastHeard['claude-code']).toBeGreaterThan(NOW);
});
