import { decode, turnsOf } from '../../../tests/support/assembled';
import { hookRequest, loadRecording, loadRecordings } from '../../../tests/support/recordings';
import { expectTruth } from '../../../tests/support/truth';
import { openCodeHook } from './hook';

const from = (requests, path: RegExp) => requests.filter((request) => path.test(request.path));
const withoutTitle = ({ turns }) => ({
  turns: turns.map(({ agents }) => ({ agents: agents.filter((agent) => agent.name !== 'title') })),
});
const attributions = (turns) =>
  new Set(turns.flatMap(({ agents }) => agents.filter((a) => a.role === 'subagent').map((a) => a.attribution)));

describe('recordings', () => {
  test.each(loadRecordings('opencode'))(
    '$name is exact from the plugin alone, with texts or without',
    ({ requests, truth }) => {
      const events = from(requests, /hooks/);
      const minimal = events.map((request) => hookRequest('opencode', openCodeHook.minimal(JSON.parse(request.body))));
      for (const sent of [events, minimal]) expectTruth(turnsOf(sent), withoutTitle(truth.sessions[0]));
    },
  );

  test.each(['03', '04', '05'])('interactive recording %s is exact from spans alone, with logs or without', (name) => {
    const { requests, truth } = loadRecording(`opencode/${name}`);
    for (const sources of [/traces/, /traces|logs/]) expectTruth(turnsOf(from(requests, sources)), truth.sessions[0]);
  });

  test('says that sums are partial when `opencode run` has dropped spans and there is no plugin', () => {
    expect(turnsOf(from(loadRecording('opencode/02').requests, /traces/))).toMatchObject([
      { partial: true, subagents: 2 },
    ]);
  });

  test('calls a link native only when a span proves it, and keeps the ids when spans arrive', () => {
    const { requests } = loadRecording('opencode/04');
    const [early, late] = [turnsOf(from(requests, /hooks/)), turnsOf(requests)];
    expect([attributions(early), attributions(late)]).toEqual([new Set(['hooks']), new Set(['native'])]);
    const ids = (turns) => turns.flatMap((turn) => turn.spans.map((span) => span.id));
    expect(ids(late)).toEqual(expect.arrayContaining(ids(early)));
    expect(late[1].agents[1]).toMatchObject({ resumed: true, result: 'Multiply each price by its quantity.' });
  });

  test('ends a model call when its tool starts, and names the edited file', () => {
    const [first, second] = turnsOf(loadRecording('opencode/03').requests);
    const [call, task] = ['claude-sonnet-4-5', 'task'].map((name) => first.spans.find((span) => span.name === name));
    expect(call).toMatchObject({ end: task.start, responseId: expect.any(String), nativeSpanId: expect.any(String) });
    expect(second.spans.filter((span) => span.editedFile).map((span) => span.outcome)).toEqual(['error', 'ok']);
  });

  test('tells a denied tool, a subagent that died and a turn that failed', () => {
    const turns = turnsOf(loadRecording('opencode/05').requests);
    expect(turns.map((turn) => turn.outcome)).toEqual(['ok', 'ok', 'error', 'ok']);
    expect(turns[1].spans.find((span) => span.name === 'bash').outcome).toBe('denied');
    expect(turns[1].agents[1]).toMatchObject({ outcome: 'error', error: 'The request is malformed.' });
  });

  test('leaves a turn open when OpenCode is killed, at whatever event', () => {
    const events = from(loadRecording('opencode/02').requests, /hooks/);
    const started = events.findIndex(({ body }) => body.includes('chat.message'));
    const answered = events.findLastIndex(({ body }) => body.includes('step-finish'));
    for (let cut = started + 1; cut < answered; cut += 9) {
      expect(turnsOf(events.slice(0, cut)).map((turn) => turn.outcome)).toEqual(['open']);
    }
  });

  test('makes no session of a subagent whose model spans are lost', () => {
    const { requests, sessionId } = loadRecording('opencode/03');
    const isLost = ({ name, attributes }) =>
      name.startsWith('ai.toolCall') || JSON.stringify(attributes).includes('parent-session-id');
    const thinned = from(requests, /traces/).map((request) => ({
      ...request,
      body: JSON.stringify(JSON.parse(request.body), (key, value) =>
        key === 'spans' ? value.filter((span) => !isLost(span)) : value,
      ),
    }));
    const turns = turnsOf(thinned);
    expect(turns.map((turn) => turn.sessionId)).toEqual([sessionId, sessionId]);
    expect(attributions(turns)).toEqual(new Set(['inferred']));
  });

  test('makes no fact of internal spans', () => {
    const batches = from(loadRecording('opencode/02').requests, /traces/).map(decode);
    expect(batches.flatMap(({ changes }) => [...changes.values()].flatMap(({ facts }) => facts)).length).toBeLessThan(
      30,
    );
  });
});

describe('written events', () => {
  const T0 = 1_790_000_000_000;
  const bus = (at, type, properties) => hookRequest('opencode', { event: { type, properties } }, T0 + at);
  const session = (at, id, parentID?) =>
    bus(at, 'session.created', { info: { id, parentID, time: { created: T0 + at } } });
  const message = (at, sessionID, id, info) =>
    bus(at, 'message.updated', {
      info: { id, sessionID, time: { created: T0 + at, completed: T0 + at + 1 }, ...info },
    });
  const part = (at, sessionID, messageID, fields) =>
    bus(at, 'message.part.updated', { part: { id: `p${at}`, sessionID, messageID, ...fields } });
  const user = (at, sessionID, fields = {}) => [
    message(at, sessionID, `u${at}`, { role: 'user', agent: 'general' }),
    part(at, sessionID, `u${at}`, { type: 'text', text: `Prompt ${at}`, ...fields }),
  ];
  const reply = (at, sessionID, to, info = {}) =>
    message(at, sessionID, `a${at}`, {
      role: 'assistant',
      parentID: `u${to}`,
      tokens: { input: 10 },
      finish: 'stop',
      ...info,
    });
  const tool = (at, sessionID, name, state = {}) =>
    part(at, sessionID, `a${at}`, {
      type: 'tool',
      tool: name,
      callID: 'call_0',
      state: { status: 'completed', time: { start: T0 + at, end: T0 + at + 1 }, ...state },
    });
  const launch = (at, sessionID, child, more = {}) =>
    tool(at, sessionID, 'task', { metadata: { sessionId: child, ...more } });
  const assembled = (...events) => turnsOf(events.flat());
  const GOES_ON = { finish: 'tool-calls' };

  test('counts nothing that a fork copied', () => {
    const copied = [...user(0, 'fork'), reply(1, 'fork', 0), launch(1, 'fork', 'kid', { parentSessionId: 'original' })];
    const turns = assembled(session(50, 'fork'), copied, user(60, 'fork'), reply(61, 'fork', 60));
    expect(turns).toMatchObject([{ prompt: 'Prompt 60', llmCalls: 1, toolCalls: 0, subagents: 0 }]);
  });

  test('keeps apart calls to which a provider gave one id', () => {
    const steps = [1, 5].flatMap((at) => [reply(at, 's', 0, GOES_ON), tool(at, 's', 'read')]);
    expect(assembled(user(0, 's'), steps)[0].toolCalls).toBe(2);
  });

  test('makes no turn of a command that the user ran', () => {
    const ran = [reply(1, 's', 0, { tokens: {}, finish: undefined }), tool(1, 's', 'bash')];
    expect(assembled(user(0, 's', { synthetic: true }), ran)).toEqual([]);
  });

  test('keeps a subtask command and its summary in one turn, with no model call for the command', () => {
    const asked = [
      user(0, 's', { type: 'subtask' }),
      reply(1, 's', 0, { tokens: {}, ...GOES_ON }),
      launch(1, 's', 'kid'),
    ];
    const turns = assembled(
      ...asked,
      user(2, 'kid'),
      reply(3, 'kid', 2),
      user(9, 's', { synthetic: true }),
      reply(10, 's', 9),
    );
    expect(turns).toMatchObject([{ llmCalls: 2, subagents: 1, partial: false, outcome: 'ok' }]);
  });

  test('starts a turn for a background subagent’s report only if the session was at rest', () => {
    const started = [
      user(0, 's'),
      reply(1, 's', 0, GOES_ON),
      launch(1, 's', 'kid', { background: true }),
      user(2, 'kid'),
      reply(3, 'kid', 2),
    ];
    const report = [user(9, 's', { synthetic: true, text: '<task id="kid" state="completed">' }), reply(10, 's', 9)];
    const [first, second] = assembled(...started, reply(5, 's', 0), ...report);
    expect(first.agents[1].background).toBe(true);
    expect(second).toMatchObject({ origin: 'agent', wokenBy: { agentId: first.agents[1].id } });
    expect(assembled(...started, ...report)).toMatchObject([{ llmCalls: 3, outcome: 'ok' }]);
  });

  test('counts no error for a call that the user aborted', () => {
    const aborted = reply(1, 's', 0, { tokens: {}, finish: undefined, error: { name: 'MessageAbortedError' } });
    expect(assembled(user(0, 's'), aborted)).toMatchObject([{ outcome: 'interrupted', errors: 0, llmCalls: 0 }]);
  });

  test('keeps a subagent in its root session when nothing else of that has arrived', () => {
    const turns = assembled(session(0, 'kid', 'root'), user(1, 'kid'), reply(2, 'kid', 1));
    expect(turns).toMatchObject([{ sessionId: 'root', subagents: 1, toolCalls: 0, llmCalls: 1 }]);
  });

  test('loses no call to deep nesting or to a cycle of parents', () => {
    const level = (i) => [
      ...user(3 * i, `s${i}`),
      reply(3 * i + 1, `s${i}`, 3 * i),
      session(3 * i, `s${i}`, `s${(i + 299) % 300}`),
    ];
    expect(assembled(...Array.from({ length: 300 }, (_, i) => level(i)))).toMatchObject([
      { subagents: 299, llmCalls: 300 },
    ]);
  });
});
