import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codexHook } from '../collector-processor/vendors/codex/hook';
import { decode, recordRows, turnsOf, turnsOfBatches } from './support/assembled';
import { historyRequests } from './support/history';
import { hookRequest, loadRecordings } from './support/recordings';
import { apartFrom, launcherOf, sourcesOf, subagentsOf, toolsOf } from './support/sources';
import { expectTruth } from './support/truth';

describe.each(loadRecordings('codex').map(({ name }) => name))('%s', (name) => {
  let recording: Awaited<ReturnType<typeof sourcesOf>>;
  beforeAll(async () => void (recording = await sourcesOf(name)));

  test.each(['history', 'minimal history'] as const)('is imported from its %s, apart from retries', (part) => {
    expect(apartFrom(['apiErrors'], recording.from(part))).toEqual(apartFrom(['apiErrors'], recording.session.turns));
  });

  test('keeps its sums and turn ids when it is imported twice on top of what arrived live', () => {
    const turns = recording.from('spans', 'logs', 'hooks', 'history', 'minimal history');
    expectTruth(turns, recording.session);
    expect(turns.map(({ id }) => id)).toEqual(recording.from('spans', 'logs', 'hooks').map(({ id }) => id));
  });

  test.each(['spans', 'logs', 'hooks'] as const)('counts nothing twice when only its %s arrived live', (part) => {
    const turns = recording.from(part, 'history');
    expect(apartFrom(['apiErrors'], turns)).toEqual(apartFrom(['apiErrors'], recording.session.turns));
  });
});

describe('three subagents, one nested and one resumed', () => {
  let recording: Awaited<ReturnType<typeof sourcesOf>>;
  beforeAll(async () => void (recording = await sourcesOf('codex/04')));

  test('logs alone are exact', () => expectTruth(recording.from('logs'), recording.session));

  test('spans alone lack only the types and the exit codes', () => {
    const turns = recording.from('spans');
    const lacking = ['name', 'toolErrors'];
    expect(apartFrom(lacking, turns)).toEqual(apartFrom(lacking, recording.session.turns));
    const commands = toolsOf(turns[0]).filter((tool) => tool.name === 'exec_command');
    expect(new Set(commands.map((tool) => tool.outcome))).toEqual(new Set(['unknown']));
  });

  test('hooks without text give the tree, marked as inferred, and no usage', () => {
    const hooks = recording.requests.filter(({ path }) => path.includes('hooks'));
    const turns = turnsOf(
      hooks.map((hook) => ({ ...hook, body: JSON.stringify(codexHook.minimal(JSON.parse(String(hook.body)))) })),
    );
    const lacking = ['llmCalls', 'tokens', 'toolErrors', 'apiErrors'];
    expect(apartFrom(lacking, turns)).toEqual(apartFrom(lacking, recording.session.turns));
    expect(turns.flatMap(subagentsOf).map((agent) => agent.attribution)).toEqual(Array(5).fill('inferred'));
    expect(turns[0].tokens.input).toBeNull();
  });

  test.each(['logs', 'hooks', 'history'] as const)(
    '%s put each subagent under the call that holds its task',
    (part) => {
      const found = recording
        .from(part)
        .flatMap((turn) =>
          subagentsOf(turn).map((agent) => [agent.description, JSON.parse(launcherOf(turn, agent).input)]),
        );
      expect(found).toHaveLength(5);
      for (const [name, input] of found) expect(input.task_name ?? input.target).toBe(name);
    },
  );

  test('the resumed run has its own task, transcript, edit and share of the logs', () => {
    const [first, second] = recording.from('spans', 'logs', 'hooks');
    const [agent] = subagentsOf(second);
    expect(agent).toMatchObject({
      resumed: true,
      prompt: 'Reword the TODO comment in src/auth.js.',
      result: 'The comment is reworded.',
    });
    expect(agent.transcriptPath).toMatch(new RegExp(`${agent.nativeId}\\.jsonl$`));
    expect(toolsOf(second).flatMap((tool) => tool.editedFile ?? [])).toEqual(['src/auth.js']);
    const claims = [first, second].map((turn) => turn.logClaims.find(({ scope }) => scope === agent.nativeId));
    expect(claims.map(({ from, to }) => [from, to])).toEqual([
      [null, agent.start],
      [agent.start, null],
    ]);
    expect(second.traceIds).toHaveLength(1);
  });

  test('nine in ten spans give no fact', () => {
    const { spans } = recording.batches;
    const facts = spans.flatMap((batch) => [...batch.changes.values()].flatMap((change) => change.facts));
    expect(facts.length).toBeLessThan(recordRows(spans).length / 10);
  });
});

test('an encrypted task shows as its name', async () => {
  const [agent] = subagentsOf((await sourcesOf('codex/03')).from('spans', 'logs', 'hooks', 'history')[0]);
  expect(agent).toMatchObject({ prompt: null, description: 'find_check' });
});

test('failed, compacting, interrupted and killed turns say so', async () => {
  const rough = await sourcesOf('codex/05');
  for (const part of ['spans', 'history'] as const) {
    const turns = rough.from(part);
    expect(turns.map((turn) => turn.outcome)).toEqual(['error', 'ok', 'ok', 'interrupted', 'ok']);
    expect([turns[0].apiErrors, turns[2].prompt]).toEqual([1, '/compact']);
  }
  const [first, killed] = (await sourcesOf('codex/06')).from('spans', 'logs', 'hooks');
  expect(toolsOf(first).filter((tool) => tool.outcome === 'denied')).toHaveLength(1);
  expect([subagentsOf(first)[0].outcome, killed.outcome]).toEqual(['error', 'open']);
});

test('a hook of a new kind is counted as unknown', () => {
  const batch = decode(hookRequest('codex', { hook_event_name: 'Teleport', session_id: 's' }));
  expect(recordRows([batch])).toMatchObject([{ problem: 'unknown', name: 'Teleport' }]);
});

describe('rollouts of earlier versions', () => {
  const START = Date.UTC(2026, 0, 1);
  const row = (second: number, type: string, payload: object) => ({
    timestamp: new Date(START + second * 1000).toISOString(),
    type,
    payload,
  });
  const count = (second: number, input: number, total: number) =>
    row(second, 'event_msg', {
      type: 'token_count',
      info: {
        total_token_usage: { total_tokens: total },
        last_token_usage: { input_tokens: input, cached_input_tokens: 0, output_tokens: 5 },
      },
    });
  const prompt = (second: number, message: string) => row(second, 'event_msg', { type: 'user_message', message });
  const rows = (at: (second: number) => number) => [
    prompt(at(1), 'First'),
    row(at(2), 'response_item', { type: 'function_call', name: 'shell', call_id: 'c1', arguments: '{}' }),
    count(at(2), 100, 105),
    row(at(3), 'response_item', { type: 'function_call_output', call_id: 'c1', output: 'Exit code: 2\nOutput:\nno' }),
    count(at(3), 100, 105),
    count(at(4), 100, 210),
    row(at(4), 'response_item', { type: 'message', role: 'assistant', content: [{ text: 'Done' }] }),
  ];

  async function imported(files: Record<string, (object | string)[]>, damage: string[] = []) {
    const write = (home: string) => {
      mkdirSync(join(home, '.codex/sessions'), { recursive: true });
      for (const [name, lines] of Object.entries(files)) {
        const text = lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\r\n');
        writeFileSync(join(home, `.codex/sessions/rollout-${name}.jsonl`), text);
      }
    };
    return turnsOfBatches((await historyRequests(write, 'full', damage)).map(decode));
  }

  test('a repeated count and a fork’s copy of its parent count once, and a damaged line is passed over', async () => {
    const damage: string[] = [];
    const parent = [
      row(0, 'session_meta', { id: 'a' }),
      ...rows((second) => second),
      '{"timest',
      prompt(10, 'Second'),
      count(11, 300, 515),
    ];
    const fork = [
      row(60, 'session_meta', { id: 'b', forked_from_id: 'a' }),
      ...rows(() => 60),
      prompt(70, 'Forked'),
      count(70, 100, 210),
      count(71, 400, 615),
    ];
    const turns = await imported({ a: parent, b: fork }, damage);
    expect(
      turns.map((turn) => [turn.sessionId, turn.prompt, turn.llmCalls, turn.tokens.input, turn.toolErrors]),
    ).toEqual([
      ['a', 'First', 2, 200, 1],
      ['a', 'Second', 1, 300, 0],
      ['b', 'Forked', 1, 400, 0],
    ]);
    expect(turns[0].agents[0]).toMatchObject({ outcome: 'ok', result: 'Done' });
    expect(damage).toHaveLength(1);
  });
});

test('a command shows its own output, and its exit code as the error', async () => {
  const [turn] = (await sourcesOf('codex/01')).from('spans', 'logs', 'hooks');
  expect(toolsOf(turn)[0]).toMatchObject({ result: 'FAIL total: expected 1500, got 500\n', error: 'Exit code 1' });
});
