import { startCollector, VIEWER_TOKEN } from '../support/collector';
import { afterTest, newMachine, startSink } from './machine';

const TOKEN = 'ingest-token-0123456789';
const line = (level: string, subject: string, text: string) => new RegExp(`^${level} +${subject} .*${text}`, 'm');

test('follows a made-up turn through a collector, keeps it out of the figures, and names each fix', async () => {
  const collector = await startCollector({ env: { TURNTREE_INGEST_TOKEN: TOKEN } });
  afterTest(() => collector.stop());
  const machine = newMachine({ '.codex/config.toml': '' });
  const doctor = (env = {}) => machine.run(['doctor'], { env });
  const hook = () =>
    machine.run(['hook', 'claude-code'], {
      input: '{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt_id":"p","prompt":"hi"}',
    });

  await machine.run(['install', 'claude-code', '--endpoint', collector.url]);
  await hook();
  const noToken = await doctor();
  expect(noToken.code).toBe(1);
  expect(noToken.stdout).toMatch(line('FAIL', 'Ingest', 'TURNTREE_INGEST_TOKEN'));
  expect(noToken.stdout).toMatch(line('warn', 'Spool', ': 1\\.'));
  expect(noToken.stdout).toMatch(line('warn', 'Codex', 'turntree install codex'));

  await machine.run(['install', 'claude-code', '--token-stdin'], { input: TOKEN });
  const ingestOnly = await doctor();
  expect(ingestOnly.code).toBe(0);
  expect(ingestOnly.stdout).toMatch(line('warn', 'Read-back', 'acknowledged, but could not be read back'));
  expect(ingestOnly.stdout).toMatch(line('ok', 'Spool', 'after delivering'));

  await collector.settle();
  const whole = await doctor({ TURNTREE_VIEWER_TOKEN: VIEWER_TOKEN });
  expect(whole.stdout).toMatch(line('ok', 'Read-back', 'exact sums'));
  expect(whole.stdout).toMatch(line('ok', 'Claude Code', 'Last heard from'));
  expect((await collector.get('turns')).turns).toMatchObject([{ sessionId: 's' }]);
  expect(Object.keys((await collector.get('status')).lastHeard)).toEqual(['claude-code']);

  machine.write('.claude/settings.json', '{}');
  const broken = await doctor({ TURNTREE_VIEWER_TOKEN: 'wrong' });
  expect(broken.stdout).toMatch(line('FAIL', 'Read-back', 'viewer token was refused'));
  expect(broken.stdout).toMatch(line('FAIL', 'Claude Code', 'turntree install claude-code'));
});

test("reads back with the data folder's own token", async () => {
  const collector = await startCollector({ env: { TURNTREE_VIEWER_TOKEN: undefined } });
  afterTest(() => collector.stop());
  const { stdout } = await newMachine().run(['doctor', '--endpoint', collector.url, '--data-dir', collector.dataDir]);
  expect(stdout).toMatch(line('ok', 'Read-back', 'exact sums'));
});

test('tells another program from no program at the address', async () => {
  const [machine, sink] = [newMachine(), await startSink()];
  const doctor = () => machine.run(['doctor', '--endpoint', sink.url]);
  expect(await doctor()).toMatchObject({ code: 1, stdout: expect.stringContaining('not a Turntree collector') });
  sink.status = -1;
  expect(await doctor()).toMatchObject({ code: 1, stdout: expect.stringContaining('turntree serve') });
});
