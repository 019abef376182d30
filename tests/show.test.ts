import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runTurntree, startCollector, waitFor, type Collector } from './support/collector';
import { hookRequest, loadRecording } from './support/recordings';

const recording = loadRecording('claude-code/04');
const TRICKS = 'Clear\u001b[2J\u009b31m\u0007\r\nthe \u202escreen';
let collector: Collector;
let token: string;

const run = (args: string[], env = {}) => runTurntree([...args, '--data-dir', collector.dataDir], { env });
const api = async (path: string) =>
  JSON.parse(
    await (await collector.fetch(`/api/v1/${path}`, { headers: { authorization: `Bearer ${token}` } })).text(),
  );

beforeAll(async () => {
  collector = await startCollector({ env: { TURNTREE_VIEWER_TOKEN: undefined } });
  token = readFileSync(join(collector.dataDir, 'viewer-token'), 'utf8').trim();
  const prompt = { session_id: TRICKS, prompt_id: 'p', hook_event_name: 'UserPromptSubmit', prompt: TRICKS };
  const tool = {
    ...prompt,
    hook_event_name: 'PreToolUse',
    tool_use_id: 't',
    tool_name: TRICKS,
    tool_input: { command: TRICKS },
  };
  for (const request of [
    ...recording.requests,
    ...[prompt, tool].map((hook) => hookRequest('claude-code', hook, Date.UTC(2030, 0))),
  ])
    await collector.send(request);
  await waitFor(async () => (await api('status')).pending === 0);
});
afterAll(() => collector.stop());

describe('turntree show', () => {
  test("draws a turn's tree with each agent's sums", async () => {
    const [{ id }] = (await api(`sessions/${recording.sessionId}`)).turns;
    const { stdout } = await run(['show', `${collector.url}/a/turntree-agents-app/turns/${id}?tab=logs`]);
    expect(stdout).toContain(`Turn 1 of 2 in session ${recording.sessionId}`);
    expect(stdout).toMatch(
      /^├─ Agent Run the tests · .*\n│ {2}└─ \[subagent\] general-purpose · 3 model calls · 2 tools · .* tokens · \$0\.\d+ · 2 errors/m,
    );
    expect(stdout).toMatch(/^├─ Bash git push origin main · .*DENIED$/m);
    expect(stdout).toMatch(/^Total {3}8 model calls · 6 tools/m);
    expect(JSON.parse((await run(['show', id, '--json'])).stdout)).toEqual(await api(`turns/${id}`));
  });

  test("users' text cannot steer the terminal, and what is unknown is not 0", async () => {
    const [plain, json] = [(await run(['show', 'last'])).stdout, (await run(['show', '--json'])).stdout];
    expect((plain + json).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
    expect(plain).toContain('model calls unknown · 1 tool · tokens unknown · cost unknown');
    expect(JSON.parse(json).prompt).toBe(TRICKS);
  });

  test.each([
    [['show', 'latest'], {}, '32 hex digits'],
    [['show', '0'.repeat(32)], {}, 'no turn with this id'],
    [['show'], { TURNTREE_VIEWER_TOKEN: 'wrong' }, 'does not accept the viewer token'],
  ])('%j names what is wrong', async (args, env, cause) => {
    expect(await run(args, env)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  });

  test("the data folder's token goes to no other address", async () => {
    expect((await run(['show', '--endpoint', `${collector.url}/other`])).stderr).toContain('needs its viewer token');
  });
});

describe('turntree open', () => {
  test('gives the browser a private page that signs it in, and no token as an argument', async () => {
    const [browser, noted] = [join(collector.home, 'browser'), join(collector.home, 'arguments')];
    writeFileSync(browser, `#!/bin/sh\nprintf %s "$*" > '${noted}'\n`, { mode: 0o700 });
    expect((await run(['open'], { BROWSER: browser })).stdout).toContain(`Opening ${collector.url}`);
    const page = await waitFor(() => existsSync(noted) && readFileSync(noted, 'utf8'));
    expect(statSync(page).mode & 0o777).toBe(0o600);
    const reply = await fetch(/url=([^"]+)/.exec(readFileSync(page, 'utf8'))[1], { redirect: 'manual' });
    const cookie = reply.headers.get('set-cookie').split(';')[0];
    expect((await fetch(`${collector.url}/api/v1/status`, { headers: { cookie } })).status).toBe(200);
  });

  test('prints the link where there is no browser', async () => {
    const { stdout } = await run(['open'], { BROWSER: join(collector.home, 'none') });
    expect(stdout).toBe(`No browser was found. Use this link:\n  ${collector.url}/login?token=${token}\n`);
  });
});
