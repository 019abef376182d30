import fc from 'fast-check';
import { decode, recordRows, turnsOf } from '../../../tests/support/assembled';

const T0 = 1_790_000_000_000;
const TRACE = 'a'.repeat(32);
const hex = (id) => id.toString(16).padStart(16, '0');
const listOf = (attributes) =>
  Object.entries(attributes).map(([key, value]) => ({
    key,
    value: typeof value === 'number' ? { doubleValue: value } : { stringValue: value },
  }));
const resource = { attributes: listOf({ 'service.name': 'helpdesk' }) };
const post = (path, body) => ({ path, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });

/** Unless told otherwise, a span starts at its id and ends later than any with a higher one. */
function span(id, parent, name, attributes = {}, { from = id, to = 1e6 - id, failed = false } = {}) {
  return {
    traceId: TRACE,
    spanId: hex(id),
    parentSpanId: parent ? hex(parent) : '',
    name,
    startTimeUnixNano: `${T0 + from}000000`,
    endTimeUnixNano: `${T0 + to}000000`,
    attributes: listOf(attributes),
    status: failed ? { code: 2, message: 'It broke.' } : {},
  };
}
const operation =
  (name) =>
  (id, parent, subject, attributes = {}, options = {}) =>
    span(id, parent, `${name} ${subject}`, { 'gen_ai.operation.name': name, ...attributes }, options);
const [agent, tool, call] = ['invoke_agent', 'execute_tool', 'chat'].map(operation);
const used = (input, output = 1) => ({ 'gen_ai.usage.input_tokens': input, 'gen_ai.usage.output_tokens': output });
const chat = (id, parent, input, attributes = {}) => call(id, parent, 'm', { ...used(input), ...attributes });
const request = (spans) => post('/v1/traces', { resourceSpans: [{ resource, scopeSpans: [{ spans }] }] });
const assembled = (...spans) => turnsOf([request(spans)]);
const outline = ({ agents }) =>
  agents.map((a) => `${a.role} ${a.name} ${a.attribution} llm=${a.llmCalls} tools=${a.toolCalls} in=${a.tokens.input}`);

const TREE = [
  span(1, 0, 'POST /ask'),
  agent(2, 1, 'planner', { 'gen_ai.conversation.id': 'talk', ...used(330, 3) }),
  chat(3, 2, 100, { 'gen_ai.agent.name': 'planner' }),
  tool(4, 2, 'delegate'),
  span(5, 4, 'queue'),
  agent(6, 5, 'researcher', { 'gen_ai.conversation.id': 'aside', ...used(230, 2) }),
  chat(7, 6, 200, { 'gen_ai.agent.name': 'researcher' }),
  tool(8, 6, 'search', {}, { failed: true }),
  chat(9, 6, 30, { 'gen_ai.agent.name': 'researcher' }),
];

test('builds the tree through plain spans, and counts usage that an agent repeats once', () => {
  const [turn, ...more] = assembled(...TREE);
  expect(more).toEqual([]);
  expect(turn).toMatchObject({ vendor: 'helpdesk', sessionId: 'talk', toolErrors: 1, traceIds: [TRACE] });
  expect(outline(turn)).toEqual([
    'main helpdesk native llm=1 tools=1 in=100',
    'subagent researcher native llm=2 tools=1 in=230',
  ]);
});

test.each(['cache_creation', 'cache_write'])('takes cache reads and %s out of the input', (name) => {
  const cache = { 'gen_ai.usage.cache_read.input_tokens': 60, [`gen_ai.usage.${name}.input_tokens`]: 30 };
  expect(assembled(chat(1, 0, 100, cache))[0].tokens).toEqual({ input: 10, output: 1, cacheRead: 60, cacheWrite: 30 });
});

test('uses an agent’s own usage only where no call below it has any', () => {
  expect(assembled(agent(1, 0, 'a', used(50)))[0]).toMatchObject({ llmCalls: null, tokens: { input: 50 } });
  const below = [tool(2, 1, 't'), agent(3, 2, 'b', used(50))];
  expect(assembled(agent(1, 0, 'a', used(50)), ...below)[0].tokens.input).toBe(50);
  expect(assembled(agent(1, 0, 'a', used(50)), ...below, chat(4, 3, 50))[0].tokens.input).toBe(50);
});

test('counts once what two layers of instrumentation report', () => {
  const [turn] = assembled(
    agent(1, 0, 'a'),
    agent(2, 1, 'a'),
    chat(3, 2, 70),
    call(4, 3, 'm', {}, { failed: true }),
    chat(5, 3, 70),
    tool(6, 2, 'look'),
    tool(7, 6, 'look'),
  );
  expect(turn).toMatchObject({ subagents: 0, llmCalls: 1, apiErrors: 1, toolCalls: 1, tokens: { input: 70 } });
});

test('keeps a turn’s id, and each agent’s calls, while the agents’ spans have not ended', () => {
  const known = { 'gen_ai.conversation.id': 'talk', 'gen_ai.agent.name': 'planner' };
  const [early] = assembled(chat(3, 2, 100, known), TREE[6]);
  expect(early).toMatchObject({ id: assembled(...TREE)[0].id, outcome: 'open' });
  expect(outline(early)).toEqual([
    'main helpdesk native llm=1 tools=0 in=100',
    'subagent researcher inferred llm=1 tools=0 in=200',
  ]);
});

test('gives each root agent of a trace a turn, also under a parent in another process', () => {
  const turns = assembled(agent(1, 99, 'a', {}, { to: 50 }), agent(2, 99, 'a', {}, { from: 10, to: 20 }));
  expect(turns.map((turn) => [turn.sessionId, turn.subagents])).toEqual([
    [TRACE, 0],
    [TRACE, 0],
  ]);
});

test('reads OpenInference, where tools hang under the model call that asked for them', () => {
  const kind = (name, more = {}) => ({ 'openinference.span.kind': name, ...more });
  const tokens = { 'llm.token_count.prompt': 90, 'llm.token_count.prompt_details.cache_read': 80 };
  const reply = { 'llm.output_messages.0.message.role': 'assistant', 'llm.output_messages.0.message.content': 'Done.' };
  const [turn] = assembled(
    span(1, 0, 'Turn', kind('CHAIN', { 'session.id': 's', 'input.value': 'Tidy up.' })),
    span(2, 1, 'LLM', kind('LLM', { ...tokens, ...reply })),
    span(3, 2, 'write_file', kind('TOOL', { 'input.value': '{"path":"a.txt"}' })),
    span(4, 1, 'reviewer', kind('AGENT')),
    span(5, 4, 'LLM', kind('LLM', tokens)),
  );
  expect(turn).toMatchObject({ sessionId: 's', prompt: 'Tidy up.', toolCalls: 1, subagentTypes: ['reviewer'] });
  expect(turn.tokens).toMatchObject({ input: 20, cacheRead: 160, cacheWrite: null });
  expect(turn.agents[0].result).toBe('Done.');
  expect(turn.spans.find((row) => row.name === 'write_file').editedFile).toBe('a.txt');
  expect(turn.spans.filter((row) => row.placeholder)).toHaveLength(1);
});

test('keeps the roles, names and attribution that spans carry', () => {
  const tags = (role, name, how = 'native') => ({
    'agent.role': role,
    'gen_ai.agent.name': name,
    'evalkit.attribution': how,
  });
  const [turn] = assembled(
    span(1, 0, 'turn', tags('main', 'boss')),
    span(2, 1, 'step', tags('main', 'boss')),
    tool(3, 2, 'Task', tags('main', 'boss')),
    span(4, 3, 'worker', tags('subagent', 'scout', 'hooks')),
    chat(5, 4, 7, tags('subagent', 'scout', 'hooks')),
    agent(6, 1, 'title', tags('system', 'title')),
    chat(7, 6, 3),
  );
  expect(outline(turn).sort()).toEqual([
    'main boss native llm=null tools=1 in=null',
    'subagent scout hooks llm=1 tools=0 in=7',
    'system title native llm=1 tools=0 in=3',
  ]);
});

test('takes the prompt from a message event, and gives the line to its agent', () => {
  const body = { kvlistValue: { values: listOf({ content: 'Hello?' }) } };
  const line = { eventName: 'gen_ai.user.message', traceId: TRACE, spanId: hex(3), timeUnixNano: `${T0}000000`, body };
  const [turn] = turnsOf([
    request(TREE),
    post('/v1/logs', { resourceLogs: [{ scopeLogs: [{ logRecords: [line] }] }] }),
  ]);
  expect(turn.prompt).toBe('Hello?');
  expect(turn.logClaims).toMatchObject([{ scope: hex(3), agentId: turn.agents[0].id }]);
});

test('makes no turn of other telemetry, and marks only an operation that it does not know', () => {
  const spans = [span(1, 0, 'GET /'), operation('embeddings')(2, 1, 'e', used(5)), operation('dream')(3, 1, 'x')];
  expect(assembled(...spans)).toEqual([]);
  expect(recordRows([decode(request(spans))]).map((row) => row.problem)).toEqual(['', '', 'unknown']);
});

test('nests subagents thousands deep', () => {
  const levels = Array.from({ length: 5000 }, (_, i) => [
    agent(2 * i + 1, 2 * i, `a${i}`),
    tool(2 * i + 2, 2 * i + 1, 't'),
  ]);
  expect(assembled(...levels.flat())).toMatchObject([{ subagents: 4999, toolCalls: 5000 }]);
});

test('loses no tool call and doubles none, whatever the parents are, cycles included', () => {
  const shapes = fc.array(fc.record({ kind: fc.nat(2), parent: fc.nat(14) }), { minLength: 1, maxLength: 12 });
  const property = fc.property(shapes, (items) => {
    const spans = items.map(({ kind, parent }, i) => [agent, tool, span][kind](i + 1, parent, `n${i}`));
    const calls = assembled(...spans).reduce((sum, turn) => sum + turn.toolCalls, 0);
    expect(calls).toBe(items.filter(({ kind }) => kind === 1).length);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
