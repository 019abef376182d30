import fc from 'fast-check';
import { decode, recordRows, turnsOf } from '../../../tests/support/assembled';
import { hookRequest } from '../../../tests/support/recordings';
import { stepsOf } from '../../../tests/support/transcript-steps';
import { cursor } from './adapter';

const DAY = 86_400_000;
const NOON = 20_700 * DAY + DAY / 2;
const FOLDER = '/home/dev/.cursor/projects/shop/agent-transcripts/chat';
const MAIN = { conversation_id: 'chat', generation_id: 'g1', transcript_path: `${FOLDER}/chat.jsonl` };
const TOKENS = { input_tokens: 1000, output_tokens: 20, cache_read_tokens: 700, cache_write_tokens: 290 };

const event = (second, name, fields) => ({
  second,
  payload: { hook_event_name: name, cursor_version: '3.7.19', workspace_roots: ['/shop'], model: 'default', ...fields },
});
const turn = (from, to, own = {}) => [
  event(from, 'beforeSubmitPrompt', { ...MAIN, prompt: 'Look around.', ...own }),
  event(to - 0.1, 'afterAgentResponse', { ...MAIN, text: 'Seen.', ...TOKENS, ...own }),
  event(to, 'stop', { ...MAIN, status: 'completed', ...TOKENS, ...own }),
];
function subagent(id, from, to, { stop = {}, parent = 'chat' } = {}) {
  const own = {
    ...MAIN,
    conversation_id: parent,
    generation_id: parent,
    parent_conversation_id: parent,
    subagent_id: id,
  };
  return [
    event(from, 'subagentStart', { ...own, subagent_type: 'explore', task: `Task ${id}` }),
    event(to, 'subagentStop', { ...own, subagent_type: 'explore', status: 'completed', tool_call_count: 0, ...stop }),
  ];
}
const reads = (conversation, seconds, own = {}) =>
  seconds.map((second) => {
    const ids = { conversation_id: conversation, generation_id: `g-${conversation}`, tool_use_id: `t${second}` };
    return event(second, 'postToolUse', { ...ids, transcript_path: null, tool_name: 'Read', duration: 5, ...own });
  });
const requests = (events, zero = NOON) =>
  events.map(({ second, payload }) => hookRequest('cursor', payload, zero + second * 1000));
const assembled = (...events) => turnsOf(requests(events.flat()));
const subagents = ({ agents }) =>
  agents
    .slice(1)
    .sort((a, b) => a.start - b.start)
    .map((agent) => [agent.prompt, agent.attribution, agent.toolCalls]);

test('counts a turn’s tokens once, with the cache taken out of the input, and prices them', () => {
  const [only] = assembled(turn(0, 9, { model: 'claude-4.6-sonnet-medium-thinking' }));
  expect(only).toMatchObject({ prompt: 'Look around.', outcome: 'ok', llmCalls: null, costEstimated: true });
  expect(only.tokens).toEqual({ input: 10, output: 20, cacheRead: 700, cacheWrite: 290 });
  expect(assembled(turn(0, 9))[0].costUsd).toBeNull();
});

test('ties a subagent’s conversation to its launch by order, and says so', () => {
  const turns = assembled(
    turn(0, 9),
    turn(10, 30, { generation_id: 'g2' }),
    subagent('a', 11, 20),
    reads('kid', [12, 13]),
  );
  expect(turns.map(subagents)).toEqual([[], [['Task a', 'inferred', 2]]]);
  expect(turns[1]).toMatchObject({ toolCalls: 3, partial: true });
  expect(turns[1].agents[1]).toMatchObject({
    transcriptPath: `${FOLDER}/subagents/kid.jsonl`,
    tokens: { input: null },
  });
});

test('does not guess between parallel workers', () => {
  const [only] = assembled(
    turn(0, 30),
    subagent('a', 1, 20),
    subagent('b', 2, 21),
    reads('x', [3]),
    reads('y', [4, 5]),
  );
  expect(subagents(only)).toEqual([
    [null, 'inferred', 1],
    [null, 'inferred', 2],
  ]);
  expect(only.spans.filter((span) => span.placeholder).map((span) => span.evidence)).toEqual([
    expect.stringContaining('2 subagents ran in parallel'),
    expect.stringContaining('2 subagents ran in parallel'),
  ]);
  expect(only.toolCalls).toBe(5);
});

test('tells parallel workers apart when only one can be each', () => {
  const [only] = assembled(
    turn(0, 30),
    subagent('a', 1, 10),
    subagent('b', 2, 21),
    reads('x', [3]),
    reads('y', [4, 15]),
  );
  expect(subagents(only)).toEqual([
    ['Task a', 'inferred', 1],
    ['Task b', 'inferred', 2],
  ]);
});

test('uses the transcript layout where an event gives it', () => {
  const named = subagent('a', 1, 20, { stop: { agent_transcript_path: `${FOLDER}/subagents/y.jsonl` } });
  const placed = reads('x', [3], { transcript_path: `${FOLDER}/subagents/x.jsonl` });
  expect(subagents(assembled(turn(0, 30), named, subagent('b', 2, 21), placed, reads('y', [4, 5]))[0])).toEqual([
    ['Task a', 'hooks', 2],
    ['Task b', 'hooks', 1],
  ]);
});

test('nests a subagent’s subagent', () => {
  const inner = subagent('b', 5, 9, { parent: 'x' });
  const [only, ...more] = assembled(turn(0, 30), subagent('a', 1, 20), reads('x', [3]), inner, reads('y', [6]));
  expect(more).toEqual([]);
  expect(only.agents.map((agent) => agent.parentId ?? null)).toEqual([null, only.agents[0].id, only.agents[1].id]);
});

test('never takes another chat in the workspace for a subagent', () => {
  const other = { conversation_id: 'other', generation_id: 'g-other', transcript_path: null };
  const turns = assembled(turn(0, 30), subagent('a', 1, 20), turn(2, 8, other), reads('other', [3]));
  expect(turns.map((each) => `${each.sessionId} ${each.toolCalls}`)).toEqual(['chat 1', 'other 1']);
});

test('gives one tree in any order, across midnight, and with each event also sent to Claude Code’s hook', () => {
  const events = [
    turn(0, 30),
    subagent('a', 1, 20),
    reads('kid', [3, 12]),
    reads('chat', [25], { ...MAIN, tool_use_id: '' }),
  ].flat();
  const own = requests(events, NOON + DAY / 2 - 10_000);
  const [wanted] = turnsOf(own);
  expect(wanted).toMatchObject({ subagents: 1, toolCalls: 4 });
  const echoes = own.map((request) => ({ ...request, path: '/v1/hooks/claude-code' }));
  const property = fc.property(fc.shuffledSubarray([...own, ...echoes], { minLength: 2 * own.length }), (sent) => {
    expect(turnsOf(sent)).toMatchObject([{ id: wanted.id, vendor: 'cursor', toolCalls: 4, tokens: wanted.tokens }]);
  });
  fc.assert(property, { seed: 1, numRuns: 10 });
});

test('links nothing from one day to the next but a turn that spans both', () => {
  const keysOn = (day) => {
    const events = [
      turn(0, 30, { generation_id: `g${day}` }),
      subagent(`a${day}`, 1, 20),
      reads(`kid${day}`, [3]),
    ].flat();
    return requests(events, NOON + day * DAY).flatMap((request) =>
      [...decode(request).changes].flatMap(([key, { links }]) => [key, ...links]),
    );
  };
  expect(keysOn(0).filter((key) => keysOn(1).includes(key))).toEqual([]);
});

test('counts failed, denied and non-zero calls as errors, and a call that several hooks report once', () => {
  const call = (second, name, fields) =>
    event(second, name, { ...MAIN, tool_use_id: `t${second}`, tool_name: 'Shell', ...fields });
  const [only] = assembled(turn(0, 9, { status: 'aborted' }), [
    call(1, 'preToolUse', {}),
    call(1, 'afterShellExecution', { command: 'false', tool_use_id: undefined }),
    call(1, 'postToolUse', { tool_output: '{"exitCode":1}' }),
    call(2, 'postToolUseFailure', { failure_type: 'permission_denied' }),
    call(3, 'postToolUse', { tool_name: 'Write', tool_input: { file_path: '/shop/a.js' } }),
  ]);
  expect(only.outcome).toBe('interrupted');
  expect(
    only.spans
      .slice(1)
      .map((span) => span.editedFile ?? span.outcome)
      .sort(),
  ).toEqual(['/shop/a.js', 'denied', 'error']);
});

test('marks an event that it does not know', () => {
  const sent = requests([event(0, 'sessionStart', MAIN), event(1, 'afterTeatime', MAIN)]);
  expect(recordRows(sent.map(decode)).map((row) => row.problem)).toEqual(['', 'unknown']);
  expect(turnsOf(sent)).toEqual([]);
});

test('reads one turn of a transcript that began before the store did', async () => {
  const says = (role, ...content) => ({ role, message: { content } });
  const asks = (text) =>
    says('user', { type: 'text', text: `<timestamp>Noon</timestamp>\n<user_query>\n${text}\n</user_query>` });
  const lines = [
    asks('Old question'),
    says('assistant', { type: 'text', text: 'Old answer' }),
    { type: 'turn_ended' },
    asks('New question'),
    says(
      'assistant',
      { type: 'text', text: 'Reading.\n\n[REDACTED]' },
      { type: 'tool_use', name: 'ReadFile', input: { path: 'a' } },
    ),
  ];
  expect(await stepsOf(cursor.transcripts, lines, { prompt: 'New question' })).toMatchObject([
    { kind: 'prompt', input: 'New question' },
    { kind: 'llm_call', result: 'Reading.' },
    { kind: 'tool_call', name: 'Read', input: '{"path":"a"}', status: 'unknown' },
  ]);
  expect(await stepsOf(cursor.transcripts, lines, { role: 'subagent' })).toHaveLength(5);
});
