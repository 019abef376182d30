import { status } from '@grpc/grpc-js';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { removeFolder, runTurntree, scratchFolder, startCollector, VIEWER_TOKEN } from './support/collector';
import { grpcExport } from './support/grpc';
import { CLAUDE, claudeLog, logsRequest, spansRequest } from './support/otlp';
import { hookRequest } from './support/recordings';
import { everythingStored, filesHolding } from './support/stored';

const INGEST_TOKEN = 'test-ingest-token-0123456789';
const bearer = (token) => ({ authorization: `Bearer ${token}` });
let open, guarded;

beforeAll(async () => {
  [open, guarded] = await Promise.all([
    startCollector(),
    startCollector({ env: { TURNTREE_INGEST_TOKEN: INGEST_TOKEN } }),
  ]);
});
afterAll(() => Promise.all([open.stop(), guarded.stop()]));

/** `fetch` does not let a caller set Host. */
async function call(collector, method, path, headers = {}) {
  const sent = request(collector.url + path, { method, headers: { 'content-type': 'application/json', ...headers } });
  const [reply] = await once(sent.end(method === 'POST' ? '{}' : undefined), 'response');
  return reply.resume();
}
const statusOf = async (...args) => (await call(...args)).statusCode;

const grpcCode = (collector, token, { host = 'localhost', ...headers } = {}) =>
  grpcExport(collector, {
    headers: { ...headers, ...(token && bearer(token)) },
    channel: { 'grpc.default_authority': host },
  });

test.each(['/api/v1/status', '/api/v1/turns', '/metrics'])(
  'reading %s takes the viewer token and no other',
  async (path) => {
    for (const headers of [{}, bearer('wrong'), bearer(INGEST_TOKEN), { cookie: 'turntree_viewer=' }])
      expect(await statusOf(guarded, 'GET', path, headers)).toBe(401);
    expect(await statusOf(open, 'GET', path)).toBe(401);
    expect(await statusOf(guarded, 'GET', path, bearer(VIEWER_TOKEN))).toBe(200);
  },
);

test('the health check needs no token, and the viewer does', async () => {
  expect([await statusOf(guarded, 'GET', '/healthz'), await statusOf(guarded, 'GET', '/')]).toEqual([200, 401]);
});

test('the sign-in link sets a cookie that reads, and that other sites cannot write with', async () => {
  expect(await statusOf(open, 'GET', '/login?token=wrong')).toBe(401);
  const [cookie, ...flags] = (await call(open, 'GET', `/login?token=${VIEWER_TOKEN}`)).headers['set-cookie'][0].split(
    '; ',
  );
  expect(flags).toEqual(expect.arrayContaining(['HttpOnly', 'SameSite=Lax']));
  expect(cookie).not.toContain(VIEWER_TOKEN);
  expect(await statusOf(open, 'GET', '/api/v1/turns', { cookie })).toBe(200);
  expect(await statusOf(open, 'POST', '/api/v1/turns', { cookie, origin: 'http://127.0.0.1:1' })).toBe(403);
});

test.each(['/v1/traces', '/v1/logs', '/v1/metrics', '/v1/hooks/claude-code', '/v1/history/claude-code'])(
  'who may post to %s',
  async (path) => {
    const statuses = (collector, all) => Promise.all(all.map((headers) => statusOf(collector, 'POST', path, headers)));
    const strangers = [
      { origin: 'https://example.com' },
      { origin: 'null' },
      { host: 'example.com' },
      { host: '127.0.0.1.example.com' },
    ];
    expect(await statuses(open, [{}, { host: 'localhost:4318' }, bearer(VIEWER_TOKEN), ...strangers])).toEqual([
      200, 200, 401, 403, 403, 403, 403,
    ]);
    expect(
      await statuses(guarded, [
        {},
        bearer('wrong'),
        bearer(VIEWER_TOKEN),
        { ...bearer(INGEST_TOKEN), host: 'example.com' },
      ]),
    ).toEqual([401, 401, 401, 200]);
  },
);

test('gRPC follows the same rules', async () => {
  expect([await grpcCode(open), await grpcCode(open, VIEWER_TOKEN)]).toEqual([status.OK, status.UNAUTHENTICATED]);
  for (const token of [undefined, 'wrong', VIEWER_TOKEN])
    expect(await grpcCode(guarded, token)).toBe(status.UNAUTHENTICATED);
  expect(await grpcCode(guarded, INGEST_TOKEN)).toBe(status.OK);
  for (const stranger of [{ origin: 'https://example.com' }, { host: 'example.com' }])
    expect(await grpcCode(open, undefined, stranger)).toBe(status.PERMISSION_DENIED);
});

test.each(['purge', 'rebuild', 'backup', 'restore'])('neither token is enough to %s', async (task) => {
  for (const headers of [{}, bearer(VIEWER_TOKEN), bearer(INGEST_TOKEN)])
    expect(await statusOf(guarded, 'POST', `/admin/${task}`, headers)).toBe(401);
});

test('tokens that the user chose are never printed', () => {
  for (const token of [VIEWER_TOKEN, INGEST_TOKEN]) expect(guarded.output()).not.toContain(token);
});

test('a generated token and the data folder are private', async () => {
  const collector = await startCollector({ env: { TURNTREE_VIEWER_TOKEN: undefined } });
  const file = join(collector.dataDir, 'viewer-token');
  expect([statSync(collector.dataDir).mode & 0o777, statSync(file).mode & 0o777]).toEqual([0o700, 0o600]);
  expect(collector.output()).toContain(`/login?token=${readFileSync(file, 'utf8').trim()}`);
  await collector.stop();
});

test('a collector that cannot start names the cause and the flag', async () => {
  const serve = async (args, env) =>
    (await runTurntree(['serve', '--port', '0', '--grpc-port', '0', ...args], { env })).stderr;
  expect(await serve(['--host', '0.0.0.0'])).toContain('Set TURNTREE_INGEST_TOKEN');
  expect(await serve([], { TURNTREE_VIEWER_TOKEN: 'same', TURNTREE_INGEST_TOKEN: 'same' })).toContain('must differ');
  expect(await serve(['--port', new URL(open.url).port])).toMatch(/another program is using it. Pass another --port/);
  expect(await serve(['--grpc-port', String(open.grpcPort)])).toMatch(
    /another program is using it. Pass another --grpc-port/,
  );
  expect(await serve([], { TURNTREE_DATA_DIR: open.dataDir })).toMatch(/is in use .* --data-dir/);
});

test("secrets, and the user's own patterns, are masked before anything is stored", async () => {
  const home = scratchFolder();
  const collector = await startCollector({ home, args: ['--mask', 'CUST-\\d+'] });
  const secrets = [
    `ghp_${'a1'.repeat(18)}`,
    'hunter2hunter2',
    'urlsecret',
    'CUST-31337',
    'resourcesecret',
    'spansecret',
    'historysecret',
  ];
  const prompt = `Use ${secrets[0]} and DB_PASSWORD=${secrets[1]} for ${secrets[3]}`;
  const tool = {
    tool_use_id: 't',
    tool_name: 'Bash',
    tool_input: { command: `psql postgres://app:${secrets[2]}@db/shop` },
  };
  await collector.ingest([
    logsRequest([claudeLog('s', 'user_prompt', Date.now(), { prompt, 'prompt.id': 'p' })], {
      ...CLAUDE,
      'deploy.token': secrets[4],
    }),
    hookRequest('claude-code', { session_id: 's', prompt_id: 'p', hook_event_name: 'PreToolUse', ...tool }, Date.now()),
    spansRequest([
      { name: 'fetch', traceId: 'ab'.repeat(16), spanId: 'cd'.repeat(8), status: { message: `api_key=${secrets[5]}` } },
    ]),
    {
      path: '/v1/history/codex',
      headers: {},
      body: JSON.stringify({ time: 1, facts: {}, content: { password: secrets[6] } }),
    },
  ]);
  const [{ spans }] = await collector.turnsOf('s');
  expect([spans[0].prompt, spans[1].input]).toEqual([
    'Use [masked] and DB_PASSWORD=[masked] for [masked]',
    '{"command":"psql postgres://app:[masked]@db/shop"}',
  ]);
  await collector.stop();
  const stored = everythingStored(collector.dataDir);
  for (const masked of ['api_key=[masked]', '"password":"[masked]"']) expect(stored).toContain(masked);
  expect(secrets.filter((secret) => stored.includes(secret) || filesHolding(collector.dataDir, secret).length)).toEqual(
    [],
  );
  removeFolder(home);
});
