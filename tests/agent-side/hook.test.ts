import { dirname } from 'node:path';
import { waitFor } from '../support/collector';
import { newMachine, startSink, VENDORS } from './machine';

const TOKEN = 'ingest-token-0123456789';
const SILENT = { code: 0, stdout: '', stderr: '' };
const prompt = (text: string, more = {}) => ({
  input: JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 's', prompt: text, ...more }),
});

test('stamps the time, adds the context, masks secrets and sends the saved token', async () => {
  const machine = newMachine({
    'shop/.git/HEAD': 'ref: refs/heads/fix/cart\n',
    'shop/.git/config': '[remote "origin"]\n\turl = https://me:hunter2@git.example.com/acme/shop.git\n',
  });
  const [sink, other] = [await startSink(), await startSink()];
  await machine.run(
    ['install', 'claude-code', '--endpoint', sink.url, '--team', 'pay', '--user', 'dev', '--token-stdin'],
    { input: TOKEN },
  );
  const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;
  const { input } = prompt('DB_PASSWORD=hunter2 ünï', { cwd: machine.path('shop/src') });
  const start = Date.now();
  expect(
    await machine.run(['hook', 'claude-code'], { input: `\uFEFF${input}\r\n`, env: { TRACEPARENT: traceparent } }),
  ).toEqual(SILENT);

  const [{ path, headers, body }] = sink.seen;
  expect(path).toBe('/v1/hooks/claude-code');
  expect(headers).toMatchObject({ traceparent, authorization: `Bearer ${TOKEN}` });
  expect(Number(headers['x-turntree-time'])).toBeGreaterThanOrEqual(start - 1);
  expect(Number(headers['x-turntree-time'])).toBeLessThanOrEqual(Date.now());
  expect(JSON.parse(body)).toMatchObject({
    prompt: 'DB_PASSWORD=[masked] ünï',
    turntree: { user: 'dev', team: 'pay', repository: 'acme/shop', branch: 'fix/cart' },
  });

  await machine.run(['hook', 'claude-code', `--endpoint=${other.url}`], prompt('hello'));
  expect(other.seen[0].headers.authorization).toBeUndefined();
});

test("finds a Cursor subagent's transcript, whose place names its parent", async () => {
  const transcript = '.cursor/projects/work-my-shop/agent-transcripts/chat/subagents/child.jsonl';
  const [machine, sink] = [newMachine({ [transcript]: '' }), await startSink()];
  for (const conversation_id of ['child', 'chat', '../subagents/child']) {
    const event = { hook_event_name: 'postToolUse', cursor_version: '3', workspace_roots: ['/work/my.shop'] };
    const input = JSON.stringify({ ...event, conversation_id, transcript_path: null });
    await machine.run(['hook', 'cursor', '--endpoint', sink.url], { input });
    await waitFor(() => sink.seen.some(({ body }) => JSON.parse(body).conversation_id === conversation_id));
  }
  const paths = Object.fromEntries(
    sink.seen.map(({ body }) => JSON.parse(body)).map((sent) => [sent.conversation_id, sent.transcript_path]),
  );
  expect(paths).toEqual({ child: machine.path(transcript), chat: null, '../subagents/child': null });
});

test('exits 0 in silence whatever it is given', async () => {
  const [machine, sink] = [newMachine(), await startSink()];
  const hook = (vendor: string, options) => machine.run(['hook', vendor, '--endpoint', sink.url], options);
  const results = await Promise.all([
    ...['', '{"a":', 'null', '[1]'].map((input) => hook('codex', { input })),
    hook('codex', { input: null }),
    hook('emacs', prompt('a')),
    hook('claude-code', prompt('a', { cursor_version: '3' })),
    machine.run(['hook', 'codex', '--endpoint', 'nonsense'], prompt('a')),
  ]);
  for (const result of results) expect(result).toEqual(SILENT);
  expect(sink.seen).toEqual([]);

  sink.status = 503;
  machine.write('.config', 'a file where the spool should go');
  expect(await hook('codex', prompt('a'))).toEqual(SILENT);
});

test('a payload that is too deep or too large still counts, without its content', async () => {
  const [machine, sink] = [newMachine(), await startSink()];
  for (const value of [`${'['.repeat(100_000)}${']'.repeat(100_000)}`, `"${'x'.repeat(17 * 2 ** 20)}"`]) {
    await machine.run(['hook', 'claude-code', '--endpoint', sink.url], {
      input: `{"tool_use_id":"t","tool_response":${value}}`,
    });
  }
  await waitFor(() => sink.seen.length >= 2);
  for (const { body } of sink.seen) expect(Object.keys(JSON.parse(body))).toEqual(['tool_use_id', 'turntree']);
});

test('grants no permission but the one that Cursor needs to start a subagent', async () => {
  const [machine, sink] = [newMachine({ '.config/turntree/connection.json': 'damaged' }), await startSink()];
  const reply = async (vendor: string, event: string) =>
    (await machine.run(['hook', vendor, '--endpoint', sink.url], { input: JSON.stringify({ hook_event_name: event }) }))
      .stdout;
  expect(await reply('cursor', 'subagentStart')).toBe('{"permission":"allow"}\n');
  expect(await reply('cursor', 'beforeSubmitPrompt')).toBe('{"continue":true}\n');
  for (const event of ['preToolUse', 'beforeShellExecution', 'stop']) expect(await reply('cursor', event)).toBe('{}\n');
  for (const vendor of VENDORS.filter((id) => id !== 'cursor')) expect(await reply(vendor, 'subagentStart')).toBe('');
});

test('spools in private while the collector fails, and later sends each event once, unchanged', async () => {
  const [machine, sink] = [newMachine(), await startSink()];
  const hook = (text: string) =>
    machine.run(['hook', 'claude-code', '--endpoint', sink.url], {
      ...prompt(text),
      env: { TURNTREE_INGEST_TOKEN: TOKEN },
    });
  for (const status of [-1, 503, 401, 400]) {
    sink.status = status;
    expect(await hook(`while ${status}`)).toEqual(SILENT);
  }
  const files = machine.spooled();
  expect(files.map((file) => [machine.mode(file), machine.mode(dirname(file))])).toEqual(Array(3).fill([0o600, 0o700]));
  expect(JSON.stringify(machine.snapshot())).not.toContain(TOKEN);

  sink.status = 200;
  await Promise.all([hook('a'), hook('b')]);
  await waitFor(() => machine.spooled().length === 0);
  const records = (requests) =>
    new Set(requests.map(({ headers, body }) => `${JSON.parse(body).prompt} ${headers['x-turntree-time']}`));
  expect([...records(sink.accepted())].map((record: string) => record.replace(/ \d+$/, '')).sort()).toEqual([
    'a',
    'b',
    'while -1',
    'while 401',
    'while 503',
  ]);
  expect(records(sink.seen).size).toBe(6);
});

test('leaves a collector that does not answer to a process that the agent does not wait for', async () => {
  const [machine, sink] = [newMachine(), await startSink()];
  sink.status = 0;
  expect(await machine.run(['hook', 'windsurf', '--endpoint', sink.url], prompt('a'))).toEqual(SILENT);
  sink.status = 200;
  await waitFor(() => sink.accepted().length === 1 || sink.seen.length > 1);
  expect(new Set(sink.seen.map(({ headers }) => headers['x-turntree-time'])).size).toBe(1);
});

test('strips what was spooled before the user chose minimal', async () => {
  const [machine, sink] = [newMachine(), await startSink()];
  sink.status = -1;
  await machine.run(['hook', 'codex', '--endpoint', sink.url], prompt('private'));
  await machine.run(['install', 'codex', '--endpoint', sink.url, '--capture', 'minimal']);
  sink.status = 200;
  await machine.run(['hook', 'codex'], prompt('private'));
  await waitFor(() => sink.seen.length >= 2);
  expect(JSON.stringify(sink.seen)).not.toContain('private');
});

describe('the installed OpenCode plugin', () => {
  const HOST = `
    const hooks = await (await import('./plugin.mjs')).Turntree({ directory: process.cwd() });
    for (const type of ['session.created', 'plugin.added', 'message.part.delta', 'session.idle']) await hooks.event({ event: { type } });
    await hooks['chat.message']({ sessionID: 's' }, { parts: [{ text: 'hello' }] });
    if (process.argv[2] === 'dispose') await hooks.dispose();
    process.exit(0);`;

  test.each(['dispose', 'exit'])('sends only the events in use, and loses none at %s', async (ending) => {
    const [machine, sink] = [newMachine({ 'host.mjs': HOST }), await startSink()];
    await machine.run(['install', 'opencode', '--endpoint', sink.url]);
    machine.write('plugin.mjs', machine.read('.config/opencode/plugins/turntree.js'));
    expect(await machine.exec([process.execPath, 'host.mjs', ending])).toEqual(SILENT);
    await machine.run(['hook', 'opencode', '--deliver-spool']);
    await waitFor(() => machine.spooled().length === 0);
    const names = sink.seen.map(({ body }) => JSON.parse(body)).map(({ event, hook }) => hook ?? event.type);
    expect(new Set(names)).toEqual(new Set(['session.created', 'session.idle', 'chat.message']));
  });
});
