import fc from 'fast-check';
import { assemble } from '../assemble/assemble';
import { textRef } from '../record/text';

const TEXTS = ['prompt', 'input', 'result', 'error', 'editedFile'];

/** The findings of a turn whose steps follow each other, unless they say when. */
function findingsOf(steps, main = {}) {
  const observations = [
    { kind: 'turn', key: 'main', session: 's', start: 0, end: 100_000, prompt: 'Go', result: 'Done', ...main },
    ...steps.map((step, i) => ({ key: `step ${i}`, owner: 'main', start: i * 10, end: i * 10 + 5, ...step })),
  ].map((one) => ({
    rank: 1,
    outcome: 'ok',
    ...one,
    ...Object.fromEntries(
      TEXTS.filter((field) => one[field] !== undefined).map((field) => [field, textRef(one[field])]),
    ),
  }));
  const [{ turn, rows }] = assemble({ id: 'test', observe: () => observations }, []);
  const findings = rows.flatMap(({ span }) => span.findings ?? []);
  expect(turn.findings).toEqual([...new Set(findings.map(({ kind }) => kind))].sort());
  const names = new Map(rows.map(({ span }) => [span.id, span.name]));
  return findings.map((one) => ({
    ...one,
    agent: names.get(one.agentId),
    spans: one.spanIds.map((id) => names.get(id)),
  }));
}

const kindsOf = (...args) => findingsOf(...args).map(({ kind }) => kind);
const tool = (input, more = {}) => ({ kind: 'tool', name: 'Bash', input, result: 'out', ...more });
const failed = (input, more = {}) => tool(input, { outcome: 'error', ...more });
const model = (usage, more = {}) => ({ kind: 'llm', model: 'm', usage, ...more });
const subagent = (key, more = {}) => ({ kind: 'agent', key, name: key, parent: 'main', result: 'Report', ...more });

describe('a repeated call', () => {
  test('is found, alone or in a cycle', () => {
    expect(findingsOf([tool('a'), tool('a'), tool('a'), tool('a')])).toMatchObject([
      {
        kind: 'repeated-call',
        message: expect.stringContaining('Bash was called 4 times'),
        spans: Array(4).fill('Bash'),
      },
    ]);
    expect(kindsOf([...'ababab'].map((input) => tool(input)))).toEqual(['repeated-call']);
  });

  test.each([
    ['twice', [tool('a'), tool('a')]],
    ['with another result', [tool('a'), tool('a', { result: 'new' }), tool('a')]],
    ['with something new in between', [tool('a'), tool('edit 1'), tool('a'), tool('edit 2'), tool('a')]],
    ['with no arguments exported', Array(3).fill(tool(undefined))],
    ['with no result exported', Array(3).fill(tool('a', { result: undefined }))],
    ['of a tool that waits', Array(3).fill(tool('a', { name: 'wait_agent' }))],
    ['by two agents', [subagent('x'), tool('a'), tool('a'), tool('a', { owner: 'x' })]],
  ])('is none %s', (_, steps) => expect(kindsOf(steps)).toEqual([]));
});

describe('an error streak', () => {
  test('is found in tool calls and in retries', () => {
    const steps = [tool('a'), failed('b'), model({ input: 1 }), failed('c', { outcome: 'denied' }), failed('d')];
    expect(findingsOf(steps)).toMatchObject([{ kind: 'error-streak', spans: ['Bash', 'Bash', 'Bash'] }]);
    expect(kindsOf([model({ input: 1 }, { failedAttempts: 3 })])).toEqual(['error-streak']);
  });

  test.each([
    ['when a call succeeds in between', [failed('a'), failed('b'), tool('c'), failed('d')]],
    ['when an interrupt ends three calls', [...'abc'].map((input) => tool(input, { outcome: 'interrupted' }))],
    ['in two retries', [model({ input: 1 }, { failedAttempts: 2 }), failed('a')]],
  ])('is none %s', (_, steps) => expect(kindsOf(steps)).toEqual([]));
});

describe('a subagent', () => {
  test('that failed is found, but not one that recovered or was interrupted', () => {
    expect(findingsOf([subagent('x', { outcome: 'error' })])).toMatchObject([{ kind: 'subagent-failed', agent: 'x' }]);
    expect(kindsOf([subagent('x'), failed('a', { owner: 'x' })])).toEqual([]);
    expect(kindsOf([subagent('x', { outcome: 'error', end: 100_000 })], { outcome: 'interrupted' })).toEqual([]);
  });

  const silent = subagent('x', { prompt: 'Look', result: undefined, launcher: 'launch' });
  const launch = (result) => tool('task', { key: 'launch', result });
  const [speaks, saysNothing] = [model({ input: 1 }, { result: 'Text' }), model({ input: 1 }, { owner: 'x' })];

  test.each([
    ['an empty reply', [subagent('x', { result: '' })]],
    ['no text from its last model call', [speaks, launch('(no output)'), silent, saysNothing]],
    ['nothing in its launching call', [launch(undefined), silent]],
  ])('returned nothing with %s', (_, steps) => expect(kindsOf(steps)).toEqual(['subagent-empty']));

  test.each([
    ['no reply is exported', [launch(undefined), silent, saysNothing], { result: undefined }],
    ['its launching call has the reply', [launch('Report'), silent, saysNothing], {}],
    ['it is still running', [speaks, { ...silent, outcome: 'open' }, saysNothing], {}],
    ['the turn has a gap', [speaks, silent, saysNothing], { gaps: [{ message: 'Lost.', affectsSums: true }] }],
  ])('is not said to have returned nothing when %s', (_, steps, main) => expect(kindsOf(steps, main)).toEqual([]));
});

describe('edits of one file', () => {
  const during = (key, start, end, more = {}) => subagent(key, { start, end, ...more });
  const edit = (owner, start, more = {}) =>
    tool(owner, { name: 'Edit', editedFile: 'a.js', owner, start, end: start, ...more });

  test('conflict when their subagents overlap, and count toward both', () => {
    const findings = findingsOf([during('x', 0, 50), during('y', 40, 90), edit('x', 10), edit('y', 60)]);
    expect(findings.map(({ agent }) => agent).sort()).toEqual(['x', 'y']);
    expect(findings[0]).toMatchObject({ kind: 'edit-conflict', spans: ['Edit', 'Edit'], spanIds: findings[1].spanIds });
  });

  test.each([
    ['another file', [during('y', 40, 90), edit('y', 45, { editedFile: 'b.js' })]],
    ['an edit that failed', [during('y', 40, 90), edit('y', 45, { outcome: 'error' })]],
    ["the subagent's own subagent", [during('y', 20, 40, { parent: 'x' }), edit('y', 30)]],
  ])('do not with %s', (_, steps) => expect(kindsOf([during('x', 0, 50), edit('x', 10), ...steps])).toEqual([]));

  test('conflict for exactly those subagents that overlap another', () => {
    const property = fc.property(
      fc.array(fc.tuple(fc.nat(40), fc.integer({ min: 1, max: 15 })), { maxLength: 7 }),
      (all) => {
        const steps = all.flatMap(([start, length], i) => [during(`${i}`, start, start + length), edit(`${i}`, start)]);
        const overlapping = all.flatMap(([a, m], i) =>
          all.some(([b, n], j) => i !== j && a < b + n && b < a + m) ? `${i}` : [],
        );
        expect(
          findingsOf(steps)
            .map(({ agent }) => agent)
            .sort(),
        ).toEqual(overlapping);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe('a cache miss', () => {
  const warm = model({ input: 10, cacheRead: 70_000, cacheWrite: 10_000 });
  const cold = { input: 10, cacheRead: 0, cacheWrite: 81_000 };

  test('is found where a large context is written again', () => {
    expect(findingsOf([warm, model(cold)])).toMatchObject([
      { kind: 'cache-miss', message: expect.stringContaining('80K') },
    ]);
  });

  test.each([
    ['on the first call', [model(cold), warm]],
    ['in a small context', [model({ cacheRead: 9000 }), model({ cacheRead: 0, cacheWrite: 9500 })]],
    ['after compaction', [warm, model({ cacheRead: 0, cacheWrite: 30_000 })]],
    ['on another model', [warm, model(cold, { model: 'other' })]],
    ['when cache reads are not exported', [warm, model({ input: 81_000 })]],
  ])('is none %s', (_, steps) => expect(kindsOf(steps)).toEqual([]));
});
