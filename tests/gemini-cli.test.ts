import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { turnsOf } from './support/assembled';
import { historyRequests } from './support/history';
import { loadRecording, loadRecordings } from './support/recordings';
import { apartFrom, launcherOf, sourcesOf, subagentsOf, toolsOf } from './support/sources';
import { expectTruth } from './support/truth';

describe.each(loadRecordings('gemini-cli').map(({ name }) => name))('%s', (name) => {
  let recording: Awaited<ReturnType<typeof sourcesOf>>;
  beforeAll(async () => void (recording = await sourcesOf(name)));

  test.each([[['history']], [['minimal history']], [['hooks', 'history']]] as const)(
    '%j is exact, apart from side calls and retries',
    (parts) => {
      const turns = recording.session.turns.filter((turn) => turn.prompt !== '/compress');
      expect(apartFrom(['apiErrors'], recording.from(...parts))).toEqual(apartFrom(['apiErrors'], turns));
    },
  );

  test('keeps its sums and turn ids when it is imported twice on top of what arrived live', () => {
    const turns = recording.from('spans', 'logs', 'hooks', 'history', 'minimal history');
    expectTruth(turns, recording.session);
    expect(turns.map(({ id }) => id)).toEqual(recording.from('spans', 'logs', 'hooks').map(({ id }) => id));
  });

  test('logs alone are exact, but for exit codes when content is off', () => {
    const lacking = name.includes('no-content') ? ['toolErrors'] : [];
    expect(apartFrom(lacking, recording.from('logs'))).toEqual(apartFrom(lacking, recording.session.turns));
  });

  test('each subagent is under the call that holds its task, and has its own transcript', () => {
    const turns = recording.from('spans', 'logs', 'hooks');
    const wanted = recording.session.turns.flatMap(subagentsOf).map(({ task, tokens }) => `${tokens.output} ${task}`);
    const found = turns.flatMap((turn) =>
      subagentsOf(turn).map((agent) => {
        expect(agent.transcriptPath).toMatch(new RegExp(`/chats/${recording.sessionId}/${agent.nativeId}\\.jsonl$`));
        return `${agent.tokens.output} ${JSON.parse(launcherOf(turn, agent).input).prompt}`;
      }),
    );
    expect(found.sort()).toEqual(wanted.sort());
  });
});

test('spans alone divide headless turns by process, and say that their usage is partial', async () => {
  const { from, session } = await sourcesOf('gemini-cli/04');
  const turns = from('spans');
  expect(apartFrom(['tokens'], turns)).toEqual(apartFrom(['tokens'], session.turns));
  expect(turns.map((turn) => turn.partial)).toEqual([true, true]);
  expect(toolsOf(turns[1]).flatMap((tool) => tool.editedFile ?? [])).toEqual(['FINDINGS.md']);
});

test('hooks alone give a lone subagent its calls, and do not guess between parallel ones', async () => {
  const lone = await sourcesOf('gemini-cli/03');
  expect(apartFrom(['apiErrors'], lone.from('hooks'))).toEqual(apartFrom(['apiErrors'], lone.session.turns));
  expect(subagentsOf(lone.from('hooks')[0])).toMatchObject([{ attribution: 'inferred' }]);

  const [parallel] = (await sourcesOf('gemini-cli/02')).from('hooks');
  expect(parallel).toMatchObject({
    toolCalls: 10,
    subagents: 2,
    gaps: [{ message: expect.stringContaining('parallel') }],
  });
});

test('failed, compressing and interrupted turns say so', async () => {
  const turns = (await sourcesOf('gemini-cli/05')).from('spans', 'logs', 'hooks');
  expect(turns.map((turn) => turn.outcome)).toEqual(['ok', 'error', 'ok', 'interrupted', 'ok']);
  expect(
    toolsOf(turns[0])
      .map((tool) => tool.outcome)
      .sort(),
  ).toEqual(['denied', 'error', 'error', 'ok']);
  expect(turns[2].agents.map((agent) => agent.name)).toEqual(['gemini-cli', 'compaction']);
});

test('a tool span that was cut short still gives its outcome and the start of its output', () => {
  const spans = loadRecording('gemini-cli/03').requests.filter(({ path }) => path === '/v1/traces');
  const cut = (_: string, value) =>
    typeof value === 'string'
      ? value.replace(/^(\{"status":"success".*?Found 1 match for)[^]*/, '$1...[TRUNCATED]')
      : value;
  const [turn] = turnsOf(
    spans.map((request) => ({ ...request, body: JSON.stringify(JSON.parse(String(request.body)), cut) })),
  );
  expect(toolsOf(turn).find((tool) => tool.name === 'grep_search')).toMatchObject({
    outcome: 'ok',
    result: 'Found 1 match for...[TRUNCATED]',
  });
});

test('a session that an earlier version saved as one document is imported, with its repository', async () => {
  const messages = [
    { id: 'u', timestamp: '2025-10-01T10:00:00Z', type: 'user', content: 'Hello' },
    {
      id: 'g',
      timestamp: '2025-10-01T10:00:02Z',
      type: 'gemini',
      content: 'Hi',
      tokens: { input: 90, output: 4, cached: 50, thoughts: 6 },
    },
  ];
  const requests = await historyRequests((home) => {
    mkdirSync(join(home, '.gemini/tmp/project/chats'), { recursive: true });
    writeFileSync(join(home, '.gemini/tmp/project/logs.json'), '[]');
    mkdirSync(join(home, 'shop/.git'), { recursive: true });
    writeFileSync(join(home, '.gemini/tmp/project/.project_root'), join(home, 'shop'));
    writeFileSync(
      join(home, '.gemini/tmp/project/chats/session-1.json'),
      `\uFEFF${JSON.stringify({ sessionId: 'old', messages }, null, 2)}`,
    );
  });
  expect(requests).toHaveLength(1);
  expect(turnsOf(requests)).toMatchObject([
    {
      sessionId: 'old',
      prompt: 'Hello',
      repository: 'shop',
      outcome: 'ok',
      tokens: { input: 40, output: 10, cacheRead: 50 },
    },
  ]);
});

test('answers, outputs and API errors are shown without their wrapping', async () => {
  const [turn] = (await sourcesOf('gemini-cli/04')).from('spans', 'logs', 'hooks');
  expect(subagentsOf(turn).map((agent) => agent.result)).toContain('total() ignores quantity.');
  expect(toolsOf(turn).map((tool) => tool.result)).toContain('FAIL total: expected 1500, got 500\nExit Code: 1');
  expect(turn.spans.find((span) => span.failedAttempts).error).toMatch(/^HTTP 503: The model is overloaded/);
});
