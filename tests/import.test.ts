import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Journal } from '../collector-processor/pipeline/journal';
import { Pipeline } from '../collector-processor/pipeline/pipeline';
import { decode } from './support/assembled';
import { removeFolder, runTurntree, scratchFolder, startCollector, type Collector } from './support/collector';
import { hookRequest, loadRecording } from './support/recordings';

const recording = loadRecording('claude-code/07');
const SECRET = `ghp_${'a1'.repeat(18)}`;
let home: string;
let transcript: string;

beforeEach(() => {
  home = scratchFolder();
  recording.writeHome(home);
  const projects = join(home, '.claude', 'projects');
  transcript = join(projects, readdirSync(projects)[0], `${recording.sessionId}.jsonl`);
});
afterEach(() => removeFolder(home));

function addPrompt(content: string, cwd = '/nowhere') {
  const row = {
    type: 'user',
    uuid: 'added',
    sessionId: recording.sessionId,
    timestamp: '2027-02-01T00:00:00Z',
    cwd,
    message: { content },
  };
  appendFileSync(transcript, `${JSON.stringify(row)}\n`);
}

describe('into a collector', () => {
  const env = { TURNTREE_INGEST_TOKEN: 'ingest-token-0123456789' };
  let collector: Collector;
  beforeAll(async () => (collector = await startCollector({ env })));
  afterAll(() => collector.stop());

  const importInto = async (target: Collector, ...args: string[]) => {
    const result = await runTurntree(['import', '--endpoint', target.url, ...args], { home, env });
    await target.settle();
    return result;
  };
  const sums = async (target: Collector) => {
    const { turnCount, subagents, llmCalls, toolCalls, tokens, costUsd } = await target.get(
      `sessions/${recording.sessionId}`,
    );
    return { turnCount, subagents, llmCalls, toolCalls, tokens, costUsd };
  };

  test('sends each step once to each store, and sending it again changes no sum', async () => {
    expect(await importInto(collector, '--team', 'payments')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/sent \d+ steps from 4 files/),
    });
    const first = await sums(collector);
    const agents = recording.truth.sessions[0].turns[0].agents;
    expect(first).toMatchObject({
      turnCount: 1,
      subagents: 3,
      llmCalls: agents.reduce((sum, agent) => sum + agent.llmCalls, 0),
    });
    expect((await collector.turnsOf(recording.sessionId))[0]).toMatchObject({
      team: 'payments',
      branch: 'main',
      status: 'ok',
    });

    expect((await importInto(collector)).stdout).toBe('claude-code: nothing new; 4 files sent before.\n');
    expect((await importInto(collector, '--again')).stdout).toMatch(/from 4 files/);
    expect(await sums(collector)).toEqual(first);

    const fresh = await startCollector({ env });
    await importInto(fresh);
    expect(await sums(fresh).finally(() => fresh.stop())).toEqual(first);

    addPrompt('One more thing');
    expect((await importInto(collector)).stdout).toMatch(/sent 1 step from 1 file .*3 files sent before/);
    expect((await sums(collector)).turnCount).toBe(2);
  });

  test('without the ingest token it says what is missing, and sends all later', async () => {
    expect(await runTurntree(['import', '--endpoint', collector.url], { home })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('TURNTREE_INGEST_TOKEN'),
    });
    expect((await importInto(collector)).stdout).toMatch(/from 4 files/);
  });
});

test('while the store is behind, history waits and live records do not', async () => {
  const history = (steps: number) => {
    const step = (time: number) => JSON.stringify({ time, facts: {}, content: { text: 'a'.repeat(1e6) } });
    const body = Array.from({ length: steps }, (_, i) => step(i + 1)).join('\n');
    return decode({ path: '/v1/history/claude-code', headers: {}, body });
  };
  let catchUp: () => void;
  const caughtUp = new Promise<void>((resolve) => (catchUp = resolve));
  const pipeline = new Pipeline(new Journal(join(home, 'queue')), { isShared: false, store: () => caughtUp }, 1e9);
  await pipeline.accept(history(12));
  const waiting = pipeline.accept(history(2));
  await pipeline.accept(decode(hookRequest('claude-code', { hook_event_name: 'Stop', session_id: 'live' })));
  expect(pipeline.pending).toBe(13);
  catchUp();
  await waiting;
  await pipeline.stop();
});

describe('what leaves the machine', () => {
  /** Imports into a server that keeps what it gets. `refuse` may answer a request in its place. */
  async function importAndWatch(args: string[] = [], refuse?: (response: ServerResponse) => unknown) {
    let sent = '';
    const server = createServer(async (request, response) => {
      const body = await text(request);
      if (request.method === 'POST' && refuse?.(response)) return;
      sent += body && `${body}\n`;
      response.end('{"storeId":"watched"}');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const result = await runTurntree(
      ['import', '--endpoint', `http://127.0.0.1:${(server.address() as AddressInfo).port}`, ...args],
      { home },
    );
    server.close();
    return { ...result, sent };
  }

  test('secrets are masked, and the repository is named without its folder', async () => {
    const project = join(home, 'shop');
    mkdirSync(join(project, '.git'), { recursive: true });
    writeFileSync(join(project, '.git', 'HEAD'), 'ref: refs/heads/today\n');
    writeFileSync(transcript, '');
    addPrompt(`Push with ${SECRET}`, project);
    const { sent } = await importAndWatch();
    expect(sent).toMatch(/"repository":"shop".*Push with \[masked\]/);
    for (const word of [SECRET, project, 'today']) expect(sent).not.toContain(word);
  });

  test('with minimal capture no text does, and a later full import adds it', async () => {
    const minimal = await importAndWatch(['--capture', 'minimal']);
    const full = await importAndWatch();
    const texts: string[] = [];
    for (const line of full.sent.trim().split('\n')) {
      JSON.stringify(
        JSON.parse(line).content,
        (key, value) => (typeof value === 'string' && key !== 'subagent_type' && texts.push(value), value),
      );
    }
    expect(texts.length).toBeGreaterThan(15);
    expect(minimal.stdout).toContain('without text');
    expect(texts.filter((each) => minimal.sent.includes(JSON.stringify(each).slice(1, -1)))).toEqual([]);
  });

  test('a busy collector is waited for, and one that fails loses nothing', async () => {
    const failed = await importAndWatch([], (response) =>
      response.writeHead(500).end('{"message":"The disk is on fire."}'),
    );
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('The disk is on fire.') });
    let refusals = 0;
    const waited = await importAndWatch(
      [],
      (response) => !refusals++ && response.writeHead(503, { 'retry-after': '1' }).end(),
    );
    expect(waited).toMatchObject({ code: 0, sent: (await importAndWatch(['--again'])).sent });
  });

  test('a damaged line or a broken file is reported, and costs nothing else', async () => {
    const clean = await importAndWatch();
    writeFileSync(
      transcript,
      `\uFEFF${readFileSync(transcript, 'utf8').replaceAll('\n', '\r\n').replace('\n', '\n{"type":"us\n')}`,
    );
    symlinkSync(join(home, 'gone'), join(dirname(transcript), 'broken.jsonl'));
    const damaged = await importAndWatch(['--again']);
    expect(damaged).toMatchObject({
      code: 1,
      sent: clean.sent,
      stdout: expect.stringContaining('1 damaged line skipped; 1 file unreadable'),
    });
    expect(damaged.stderr).toContain(`${transcript}: line 2 is not a JSON object`);
  });

  test('a step that is nested too deeply is counted without its text', async () => {
    const deep = `"input":{"deep":${'['.repeat(1e5)}${']'.repeat(1e5)},"description"`;
    writeFileSync(
      transcript,
      readFileSync(transcript, 'utf8').replace(/("type":"tool_use".*?)"input":\{"description"/, `$1${deep}`),
    );
    const { code, stderr, sent } = await importAndWatch();
    expect([code, stderr]).toEqual([0, expect.stringContaining('too deeply nested')]);
    expect(sent.match(/"name":"Agent"/g)).toHaveLength(3);
  });
});
