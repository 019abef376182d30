import { decode, recordRows, turnsOf } from '../../../tests/support/assembled';
import { hookRequest } from '../../../tests/support/recordings';
import { stepsOf } from '../../../tests/support/transcript-steps';
import { windsurf } from './adapter';
import { windsurfHook } from './hook';

const T0 = Date.parse('2026-11-03T09:00:00Z');
const event = (second, action, info = {}, execution = 'one') => ({
  agent_action_name: action,
  trajectory_id: 'talk',
  execution_id: execution,
  timestamp: new Date(T0 + second * 1000).toISOString(),
  model_name: 'SWE-1.5',
  tool_info: info,
});
const mcp = { mcp_server_name: 'tracker', mcp_tool_name: 'find', mcp_tool_arguments: { id: 7 } };
const EVENTS = [
  event(0, 'pre_user_prompt', { user_prompt: 'Fix the cart.' }),
  event(1, 'pre_run_command', { command_line: 'npm test' }),
  event(2, 'pre_write_code', { file_path: '/shop/cart.js' }),
  event(3, 'post_write_code', { file_path: '/shop/cart.js' }),
  event(4, 'post_run_command', { command_line: 'npm test' }),
  event(5, 'post_mcp_tool_use', { ...mcp, mcp_result: 'Open' }),
  event(6, 'pre_read_code', { file_path: '/shop/gone.js' }),
  event(7, 'post_cascade_response', { response: 'Fixed.' }),
  event(9, 'pre_user_prompt', { user_prompt: 'Thanks.' }, 'two'),
  event(10, 'post_cascade_response_with_transcript', { transcript_path: '/t/talk.jsonl' }, 'two'),
];
const untimed = (events) => events.map((payload) => hookRequest('windsurf', payload));
const calls = ({ spans }) => spans.slice(1).map(({ name, start, end, outcome }) => [name, end && end - start, outcome]);
const CALLS = [
  ['run_command', 3000, 'unknown'],
  ['write_code', 1000, 'ok'],
  ['tracker/find', 0, 'ok'],
  ['read_code', null, 'unknown'],
];

test('pairs starts with ends by Windsurf’s own times, whatever the order of arrival', () => {
  const [first, second] = turnsOf(untimed(EVENTS.toReversed()));
  expect(calls(first)).toEqual(CALLS);
  expect(first).toMatchObject({ prompt: 'Fix the cart.', start: T0, outcome: 'ok', errors: 0, models: ['SWE-1.5'] });
  expect(first.agents[0]).toMatchObject({ result: 'Fixed.', transcriptPath: '/t/talk.jsonl' });
  expect(first.spans[2].editedFile).toBe('/shop/cart.js');
  expect(second).toMatchObject({ llmCalls: null, costUsd: null, tokens: { input: null } });
});

test('gives the same calls with no texts, and when two hooks send each event', () => {
  expect(calls(turnsOf(untimed(EVENTS.map(windsurfHook.minimal)))[0])).toEqual(CALLS);
  const twice = [20, 45].flatMap((delay) =>
    EVENTS.map((each) => hookRequest('windsurf', each, Date.parse(each.timestamp) + delay)),
  );
  expect(calls(turnsOf(twice)[0])).toEqual(CALLS);
});

test('marks an event that it does not know', () => {
  const rows = recordRows(untimed([event(0, 'post_setup_worktree'), event(1, 'post_daydream')]).map(decode));
  expect(rows.map((row) => row.problem)).toEqual(['', 'unknown']);
});

test('reads a turn’s command output from the transcript, telling equal prompts apart by their place', async () => {
  const step = (type, details, status = 'done') => ({ type, status, [type]: details });
  const lines = [
    step('user_input', { user_response: 'Again.' }),
    step('run_command', { command: 'ls', output: 'a', exit_code: 0 }),
    step('user_input', { user_response: 'Again.' }),
    step('run_command', { command: 'npm test', output: '1 failed', exit_code: 1 }),
    step('run_command', { command: 'rm a', user_rejected: true }),
    step('view_file', { path: 'file:///a', content: 'b' }),
    step('planner_response', { response: 'It fails.' }),
  ];
  expect(await stepsOf(windsurf.transcripts, lines, { prompt: 'Again.', turnIndex: 2 })).toMatchObject([
    { kind: 'prompt' },
    { name: 'run_command', result: '1 failed', status: 'error' },
    { status: 'denied' },
    { name: 'read_code', result: 'b' },
    { kind: 'llm_call', result: 'It fails.' },
  ]);
  expect(await stepsOf(windsurf.transcripts, lines, { prompt: 'Never said.' })).toEqual([]);
});
