import fc from 'fast-check';
import { faultsOf } from '../../tests/support/well-formed';
import { assemble } from './assemble';

/** Each fact is one observation, so these tests name no vendor. */
const adapter = { id: 'test', observe: (facts) => facts.map((fact) => ({ rank: 1, ...fact.data, from: fact })) };
const factsOf = (observations) =>
  observations.map((data, i) => ({ id: `f${i}`, key: 'test:s', source: 'span', time: 1000 + (i % 3), data }));

function assembled(facts) {
  return assemble(adapter, facts).map(({ turn, rows }) => {
    const spans = rows.map((row) => row.span);
    const agents = spans.filter((span) => span.kind === 'agent').map((span) => ({ ...span, ...span.rollup }));
    return { ...turn, spans, agents };
  });
}

const only = (...observations) => assembled(factsOf([TURN, ...observations]))[0];
const TURN = { kind: 'turn', key: 'main', session: 's', outcome: 'ok' };
const call = (key, owner, output, more = {}) => ({ kind: 'llm', key, owner, usage: { input: 1, output }, ...more });
const tool = (key, owner, more = {}) => ({ kind: 'tool', key, owner, ...more });
const agent = (key, more = {}) => ({ kind: 'agent', key, name: key, ...more });

test('a call that several sources report counts once, with each field from the highest rank that has it', () => {
  const turn = only(call('c', 'main', 5, { model: 'low', costUsd: 0.5 }), call('c', 'main', 7, { rank: 2 }));
  expect(turn).toMatchObject({
    llmCalls: 1,
    tokens: { output: 7 },
    costUsd: 0.5,
    costEstimated: false,
    models: ['low'],
  });
});

test('the launching call counts toward the launcher, and the calls of a subagent toward it alone', () => {
  const turn = only(call('a', 'main', 1), tool('go', 'main'), agent('sub', { launcher: 'go' }), call('b', 'sub', 20));
  expect(turn.agents.map((each) => [each.toolCalls, each.tokens.output, each.subtree.tokens.output])).toEqual([
    [1, 1, 21],
    [0, 20, 20],
  ]);
});

test('a subagent with no known launcher hangs under a placeholder, which is no call', () => {
  const turn = only(agent('sub', { parent: 'main', reportedTokens: 900 }), call('b', 'sub', 2));
  expect(turn.spans.find((span) => span.id === turn.agents[1].parentId)).toMatchObject({ placeholder: true });
  expect(turn).toMatchObject({ toolCalls: 0, tokens: { output: 2 } });
  expect(turn.agents[1]).toMatchObject({ attribution: 'inferred', reported: { totalTokens: 900 } });
});

test('failed attempts and failed tools are errors, and a tool with no outcome is none', () => {
  const turn = only(
    call('retried', 'main', 1, { failedAttempts: 2, outcome: 'ok' }),
    { kind: 'llm', key: 'failed', owner: 'main', outcome: 'error' },
    tool('bad', 'main', { outcome: 'error' }),
    tool('silent', 'main'),
  );
  expect(turn).toMatchObject({ llmCalls: 1, apiErrors: 3, toolCalls: 2, toolErrors: 1, errors: 4 });
});

test('unknown is not zero, and a sum with unknown parts says so', () => {
  expect(only(tool('t', 'main'))).toMatchObject({ llmCalls: null, tokens: { output: null }, costUsd: null });
  const turn = only(call('a', 'main', 1, { costUsd: 1 }), call('b', 'main', 1, { model: 'no such model' }));
  expect(turn).toMatchObject({ costUsd: 1, costPartial: true });
});

test('agents that launch each other stay in their turn, with their calls', () => {
  const turn = only(
    ...[agent('a', { launcher: 'by b', turn: 'main' }), tool('by a', 'a'), call('x', 'a', 1)],
    ...[agent('b', { launcher: 'by a', turn: 'main' }), tool('by b', 'b'), call('y', 'b', 2)],
  );
  expect([faultsOf(turn), turn.toolCalls, turn.tokens.output]).toEqual([[], 2, 3]);
});

test('a chain of 20,000 subagents is one tree', () => {
  const chain = Array.from({ length: 20_000 }, (_, i) => agent(`a${i}`, { parent: i ? `a${i - 1}` : 'main' }));
  const [turn] = assembled(factsOf([TURN, ...chain, call('c', 'a19999', 3)]));
  expect([turn.agents.length, turn.agents[0].subtree.tokens.output]).toEqual([20_001, 3]);
});

describe('whatever the links', () => {
  const [turnKey, agentKey, toolKey] = ['tu', 'abcd', 'xyz'].map((keys) => fc.constantFrom(...keys));
  const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
  const runKey = maybe(fc.oneof(turnKey, agentKey));
  const thing = (kind, fields) =>
    fc.record({
      kind: fc.constant(kind),
      rank: fc.nat(2),
      start: maybe(fc.nat(99)),
      end: maybe(fc.nat(99)),
      outcome: maybe(fc.constantFrom('ok', 'error')),
      ...fields,
    });
  const observations = fc.array(
    fc.oneof(
      thing('turn', { key: turnKey, session: fc.constant('s') }),
      thing('agent', {
        key: agentKey,
        launcher: maybe(toolKey),
        parent: runKey,
        turn: turnKey,
        role: maybe(fc.constant('system')),
      }),
      thing('tool', { key: toolKey, owner: runKey }),
      thing('llm', {
        key: fc.constantFrom(...'12345'),
        owner: runKey,
        usage: maybe(fc.record({ output: fc.integer() })),
      }),
    ),
    { maxLength: 30, size: 'max' },
  );
  const holds = (check) => fc.assert(fc.property(observations.map(factsOf), check), { seed: 1, numRuns: 300 });

  test('each turn is a sound tree, and nothing is in two', () =>
    holds((facts) => {
      const turns = assembled(facts);
      const ids = turns.flatMap((turn) => turn.spans.map((span) => span.id));
      expect([turns.flatMap(faultsOf), new Set(ids).size]).toEqual([[], ids.length]);
    }));

  test('the order of the facts changes nothing, and they are not changed', () =>
    holds((facts) => {
      const before = JSON.stringify(facts);
      expect(assembled(facts.toReversed())).toEqual(assembled(facts));
      expect(JSON.stringify(facts)).toBe(before);
    }));

  test('no agent is lost whose turn is there', () =>
    holds((facts) => {
      const all = [...facts, ...factsOf([...'tu'].map((key) => ({ ...TURN, key })))];
      const runs = new Set(all.filter(({ data }) => ['turn', 'agent'].includes(data.kind)).map(({ data }) => data.key));
      expect(assembled(all).flatMap((turn) => turn.agents)).toHaveLength(runs.size);
    }));
});
