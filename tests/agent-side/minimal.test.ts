import fc from 'fast-check';
import { hookById } from '../../collector-processor/vendors/hook-registry';
import { turnsOf } from '../support/assembled';
import { waitFor } from '../support/collector';
import { loadRecordings } from '../support/recordings';
import { expectTruth } from '../support/truth';
import { newMachine, startSink, VENDORS } from './machine';

/** Every scripted prompt, reply, argument and output is about the same small shop. */
const CONTENT = /.{0,40}(\b(cart|orders|auth|tax|README|TODO|FAIL)\b|\.js\b)/g;
/** The agents' own words for how something ended, which are kept. */
const ENDING = /^(<task-notification>|Subagent '|\[no response text|Command was cancelled|Exit Code: )/;
const isHook = ({ path }) => path.startsWith('/v1/hooks/');
/** The recordings hold every event, and the installer never registers this one. */
const isRegistered = (request) => isHook(request) && !request.body.includes('"PostToolBatch"');
const recordings = loadRecordings().filter(({ requests }) => requests.some(isHook));
const vendorOf = ({ name }) => name.split('/')[0];

function stripped(recording) {
  const hook = hookById(vendorOf(recording));
  return recording.requests
    .filter(isRegistered)
    .map((request) => ({ ...request, body: JSON.stringify(hook.minimal(JSON.parse(request.body))) }));
}

/** The starts of all texts of three words or more, which no id or name is. */
function sentences(value): string[] {
  if (typeof value === 'string') return / .* /.test(value) ? [JSON.stringify(value.slice(0, 24)).slice(1, -1)] : [];
  return typeof value === 'object' && value ? Object.values(value).flatMap(sentences) : [];
}

describe.each(recordings)('$name with minimal capture', (recording) => {
  const hooks = stripped(recording);

  test('has no prompt, reply, argument or output in its hooks', () => {
    const originals = recording.requests.filter(isHook).map(({ body }) => body);
    const sent = hooks.map(({ body }) => body).join('\n');
    expect(sent.match(CONTENT)).toBeNull();
    const texts = new Set<string>(originals.flatMap((body) => sentences(JSON.parse(body))));
    expect(texts.size).toBeGreaterThan(0);
    expect([...texts].filter((text) => sent.includes(text) && !ENDING.test(text))).toEqual([]);
  });

  test('gives the same trees and sums from its hooks as with their content', () => {
    const outline = (requests) =>
      turnsOf(requests)
        .flatMap(({ agents }) =>
          agents.map(({ role, name, attribution, toolCalls, errors, tokens, costUsd }) =>
            JSON.stringify([role, name, attribution, toolCalls, errors, tokens, costUsd]),
          ),
        )
        .sort();
    const expected = outline(recording.requests.filter(isRegistered));
    expect(expected).not.toEqual([]);
    expect(outline(hooks)).toEqual(expected);
  });

  test("gives the true counts beside the vendor's export", () => {
    const requests = [...recording.requests.filter((request) => !isHook(request)), ...hooks];
    const turns = turnsOf(requests);
    for (const session of recording.truth.sessions)
      expectTruth(
        turns.filter(({ sessionId }) => sessionId === session.id),
        session,
      );
  });
});

test('a notice from a background subagent keeps its ids and loses its result', () => {
  const notice = (result: string) => `<task-notification>\n<task-id>a1</task-id>\n${result}</task-notification>`;
  expect(hookById('claude-code').minimal({ prompt: notice('<result>private</result>') })).toEqual({
    prompt: notice(''),
  });
});

test.each(VENDORS)('%s drops any field that is not on its list, at any depth', (vendor) => {
  const holders = [
    'tool_input',
    'tool_response',
    'tool_output',
    'tool_info',
    'error',
    'event',
    'properties',
    'part',
    'state',
    'input',
    'output',
    'model',
  ];
  const { payload } = fc.letrec((tie) => ({
    payload: fc.dictionary(
      fc.constantFrom(...holders),
      fc.oneof(
        { maxDepth: 5 },
        fc.constant({ added_later: 'private' }),
        tie('payload'),
        fc.array(tie('payload'), { maxLength: 2 }),
      ),
      { maxKeys: 4 },
    ),
  }));
  fc.assert(
    fc.property(
      payload,
      fc.constantFrom('Agent', 'spawn_agent', 'invoke_agent', 'Bash'),
      (value: object, tool_name) => {
        expect(JSON.stringify(hookById(vendor).minimal({ ...value, tool_name, added_later: 'private' }))).not.toContain(
          'private',
        );
      },
    ),
    { seed: 1 },
  );
});

test('the installed hooks of the editors, and of a reply in pieces, send no content', async () => {
  const [machine, sink] = [newMachine(), await startSink()];
  const text = 'the private cart';
  const reply = (candidate) => ({
    hook_event_name: 'AfterModel',
    llm_response: { candidates: [{ content: text, ...candidate }] },
  });
  const events = [
    [
      'cursor',
      '.cursor/hooks.json',
      'postToolUse',
      { tool_input: { command: text }, tool_output: JSON.stringify({ output: text, exitCode: 1 }) },
    ],
    [
      'cursor',
      '.cursor/hooks.json',
      'subagentStop',
      { task: text, description: text, summary: text, modified_files: [text], status: 'completed' },
    ],
    [
      'windsurf',
      '.codeium/windsurf/hooks.json',
      'post_run_command',
      { tool_info: { command_line: text, user_prompt: text, response: text } },
    ],
    ['gemini-cli', '.gemini/settings.json', 'AfterModel', reply({})],
    ['gemini-cli', '.gemini/settings.json', 'AfterModel', reply({ finishReason: 'STOP' })],
  ] as const;
  for (const [vendor, file, event, payload] of events) {
    await machine.run(['install', vendor, '--endpoint', sink.url, '--capture', 'minimal']);
    const [entry] = machine.json(file).hooks[event];
    await machine.exec(['/bin/sh', '-c', (entry.hooks?.[0] ?? entry).command], { input: JSON.stringify(payload) });
  }
  await waitFor(() => machine.spooled().length === 0);
  expect(
    [...new Set(sink.seen.map(({ body }) => body))].map((body) => ({ ...JSON.parse(body), turntree: undefined })),
  ).toEqual([
    { tool_output: '{"exitCode":1}' },
    { status: 'completed' },
    { tool_info: {} },
    { hook_event_name: 'AfterModel', llm_response: { candidates: [{ finishReason: 'STOP' }] } },
  ]);
});
