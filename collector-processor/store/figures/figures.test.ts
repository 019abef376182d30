import fc from 'fast-check';
import { DIMENSION_NAMES, METRIC_NAMES, METRICS } from '../../../schema/figures';
import { addRollups, totalTokens } from '../../../schema/rollup';
import { removeFolder, scratchFolder } from '../../../tests/support/collector';
import { assemble } from '../../assemble/assemble';
import { groupBy } from '../../record/collections';
import { derivedRows } from '../derived-rows';
import { openEmbedded } from '../embedded';
import { migrate } from '../migrate';
import { Writes } from '../writes';
import { readFigures, readSeries } from './figures';
import { listRuns } from './runs';
import { readValues } from './values';

const HOUR = 3_600_000;
const START = Date.UTC(2026, 5, 1);
const ODD_NAME = "o'brien\\\t{x}, ü";
const folder = scratchFolder();
let db;
let version = 0;

beforeAll(async () => {
  db = await openEmbedded(folder);
  await migrate(db);
});
afterAll(async () => {
  await db.close();
  removeFolder(folder);
});

/** Assembles and stores one turn for each list of observations, under a vendor that keeps tests apart. */
async function store(vendor, turns) {
  const observations = turns.flatMap((list, i) =>
    list.map(({ key, owner, parent, ...rest }) => ({
      rank: 1,
      key: `${i} ${key}`,
      ...(rest.kind === 'turn' ? { session: `session ${i >> 1}` } : {}),
      ...(rest.kind === 'agent' ? { parent: `${i} main`, turn: `${i} main` } : { owner: owner && `${i} ${owner}` }),
      ...rest,
    })),
  );
  const assembled = assemble({ id: vendor, observe: () => observations }, []);
  const writes = new Writes(++version);
  for (const row of assembled.flatMap(derivedRows)) writes.addDerived('home', row);
  await writes.commit(db);
  return assembled;
}

const at = (start, length = 1000) => ({ start: START + start, end: START + start + length, outcome: 'ok' });
const main = (more) => ({ kind: 'turn', key: 'main', ...at(0), ...more });
const subagent = (key, more) => ({ kind: 'agent', key, name: 'Explore', ...at(0), ...more });
const call = (key, more) => ({
  kind: 'llm',
  key,
  owner: 'main',
  model: 'small',
  usage: { input: 1 },
  ...at(0),
  ...more,
});
const figures = async (vendor, query) => (await readFigures(db, { vendor: [vendor], limit: 1000, ...query })).rows;
const pairs = (rows, metric) => rows.map((row) => [row.keys?.join() ?? 'rest', row.values[metric]]);

describe('generated turns', () => {
  const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 3 });
  const billed = {
    model: fc.constantFrom('unpriced', 'claude-sonnet-4-5', undefined),
    usage: maybe(
      fc.record({
        input: fc.nat(900),
        output: fc.nat(90),
        cacheRead: maybe(fc.nat(9000)),
        cacheWrite: maybe(fc.nat(9)),
      }),
    ),
    costUsd: fc.option(
      fc.nat(1e6).map((n) => n / 1e7),
      { nil: undefined, freq: 2 },
    ),
  };
  const outcome = fc.constantFrom('ok', 'ok', 'ok', 'error', 'cancelled', 'denied');
  const step = fc.oneof(
    fc.record({ kind: fc.constant('llm'), outcome, failedAttempts: maybe(fc.nat(2)), ...billed }),
    fc.record({ kind: fc.constant('tool'), outcome, name: fc.constantFrom('Read', 'Bash', ODD_NAME) }),
  );
  const run = fc.record({
    steps: fc.array(step, { maxLength: 3 }),
    whole: fc.option(fc.record(billed), { freq: 2 }),
    outcome,
  });
  const turn = fc.tuple(fc.array(run, { minLength: 1, maxLength: 3 }), fc.nat(9));
  const turns = fc.sample(turn, { seed: 4, numRuns: 300 }).map(([runs, gap], t) =>
    runs.flatMap(({ steps, whole, outcome }, r) => {
      const own = { ...whole, ...at(t * HOUR), outcome };
      const gaps = gap ? [] : [{ message: 'Lost.', affectsSums: true }];
      const context = { branch: `turn ${t}`, user: [ODD_NAME, 'ada', undefined][(t >> 1) % 3], gaps };
      const owner = r ? `run ${r}` : 'main';
      return [
        r ? subagent(owner, { ...own, name: `type ${r}` }) : main({ ...own, ...context }),
        ...steps.map((one, s) => ({ ...at(t * HOUR + s * 40 * 60_000), ...one, key: `${r} ${s}`, owner })),
      ];
    }),
  );
  const SUMS = METRIC_NAMES.filter(
    (metric) =>
      METRICS[metric].additive && !['runs', 'turns', 'runsWithFindings', 'thumbsUp', 'thumbsDown'].includes(metric),
  );
  const expected = ({ tokens, costUsd, llmCalls, toolCalls, toolErrors, apiErrors, errors }) => ({
    cost: costUsd,
    tokens: totalTokens(tokens),
    inputTokens: tokens.input,
    outputTokens: tokens.output,
    cacheReadTokens: tokens.cacheRead,
    cacheWriteTokens: tokens.cacheWrite,
    ...{ llmCalls, toolCalls, toolErrors, apiErrors, errors },
  });
  let assembled;
  beforeAll(async () => {
    await store('generated', turns);
    assembled = await store('generated', turns);
  });

  test('each has the sums and marks of its rollup, though it was written twice', async () => {
    const rows = await figures('generated', { metric: [...SUMS, 'runs'], groupBy: ['branch'] });
    expect(rows).toHaveLength(turns.length);
    for (const { turn } of assembled) {
      const { values, costEstimated, costPartial, partial } = rows.find((row) => row.keys[0] === turn.branch);
      expect(values).toEqual({ ...expected(turn), runs: turn.agents });
      if (turn.costUsd !== null) expect([costEstimated, costPartial]).toEqual([turn.costEstimated, turn.costPartial]);
      if (values.tokens !== null) expect(partial).toBe(turn.partial);
    }
  });

  test.each([...DIMENSION_NAMES.filter((name) => name !== 'finding'), 'user,model'])(
    'groups by %s and their rest add up to the total, also over time',
    async (names) => {
      const total = expected(assembled.map(({ turn }) => turn).reduce(addRollups));
      const query = { vendor: ['generated'], metric: SUMS, groupBy: names.split(','), limit: 2 };
      const { rows } = await readFigures(db, query);
      const { series } = await readSeries(db, { ...query, from: START, to: START + 310 * HOUR, step: HOUR });
      for (const groups of [rows, series]) {
        for (const metric of SUMS) {
          const sum = groups.flatMap((group) => group.values[metric]).reduce((a, b) => a + b, 0);
          expect(sum).toBeCloseTo(total[metric], 8);
        }
      }
    },
  );

  test('a filter takes any text, and (none) for no value', async () => {
    const byUser = groupBy(assembled, ({ turn }) => turn.user ?? '(none)');
    expect((await readValues(db, 'user', { vendor: ['generated'] })).values).toEqual(['(none)', 'ada', ODD_NAME]);
    for (const [user, own] of byUser) {
      const [{ values }] = await figures('generated', { metric: SUMS, user: [user] });
      expect(values).toEqual(expected(own.map(({ turn }) => turn).reduce(addRollups)));
    }
  });

  test('runs are listed with their own rollups, the unknown costs last', async () => {
    const agents = assembled.flatMap(({ rows }) => rows.map((row) => row.span).filter((span) => span.kind === 'agent'));
    const runs = await listRuns(db, { vendor: ['generated'], sort: 'cost', limit: 1000 });
    expect(runs.map((run) => run.costUsd)).toEqual(
      agents.map(({ rollup }) => rollup.costUsd).sort((a, b) => (b ?? -1) - (a ?? -1)),
    );
    const byId = new Map(runs.map((run) => [run.id, run]));
    for (const { id, name, role, rollup } of agents) expect(byId.get(id)).toMatchObject({ name, role, ...rollup });
  });
});

test('a run counts once under each model that it used, and once under a filter or in the rest', async () => {
  const models = ['a', 'a', 'b', 'c'].map((model, i) => call(i, { model }));
  await store('models', [
    [main(), ...models],
    [main(), call(0, { model: 'a' })],
  ]);
  expect(pairs(await figures('models', { metric: ['runs'], groupBy: ['model'], limit: 1 }), 'runs')).toEqual([
    ['a', 2],
    ['rest', 1],
  ]);
  expect((await figures('models', { metric: ['runs'], model: ['a', 'b'] }))[0].values.runs).toBe(2);
  expect(await listRuns(db, { vendor: ['models'], model: ['b', 'c'], limit: 9 })).toHaveLength(1);
  expect((await readValues(db, 'model', { vendor: ['models'] })).values).toEqual(['(none)', 'a', 'b', 'c']);
});

test('percentiles are of runs that ended, and the error rate is of all', async () => {
  const runs = [1, 2, 3, 10].flatMap((n) => [
    subagent(n, { ...at(0, n * 1000), outcome: n === 2 ? 'error' : 'ok' }),
    call(`call ${n}`, { owner: n, costUsd: n, failedAttempts: Number(n === 3) }),
  ]);
  await store('spread', [[main(), ...runs, subagent('open', { end: undefined, outcome: undefined })]]);
  const metric = ['runs', 'errorRate', 'costP50', 'costP95', 'durationP50'];
  const [{ values }] = await figures('spread', { metric, role: ['subagent'] });
  expect(values).toEqual({ runs: 5, errorRate: 0.4, costP50: 2.5, costP95: expect.closeTo(8.95), durationP50: 2500 });
});

test('the cache hit rate leaves out calls that do not report cache reads', async () => {
  await store('cache', [
    [main(), call(0, { usage: { input: 10, cacheRead: 75, cacheWrite: 15 } }), call(1, { usage: { input: 900 } })],
  ]);
  expect((await figures('cache', { metric: ['cacheHitRate'] }))[0].values.cacheHitRate).toBe(0.75);
});

test('an idle interval is 0 for a known sum, and null for an unknown sum or a rate', async () => {
  await store('idle', [[main(), call(0), call(1, at(2 * HOUR))]]);
  const query = { vendor: ['idle'], metric: ['tokens', 'cost', 'llmDurationP50'], limit: 1 };
  const { times, series } = await readSeries(db, { ...query, from: START, to: START + 3 * HOUR, step: HOUR });
  expect(times).toEqual([START, START + HOUR, START + 2 * HOUR]);
  expect(series[0].values).toEqual({ tokens: [1, 0, 1], cost: [null, null, null], llmDurationP50: [1000, null, 1000] });
});

test('a run that began before the range is not counted, and still marks its calls in it', async () => {
  const gaps = [{ message: 'Lost.', affectsSums: true }];
  await store('earlier', [[main({ gaps }), call(0), call(1, at(HOUR))]]);
  const [row] = await figures('earlier', { metric: ['llmCalls', 'runs', 'sessions'], from: START + HOUR });
  expect(row).toMatchObject({ values: { llmCalls: 1, runs: 0, sessions: 0 }, partial: true });
});

test('a run that did nothing is no group by model, and one with unknown usage is', async () => {
  await store('nothing', [[main(), call(0), subagent('idle', { outcome: 'cancelled' })]]);
  await store('silent', [[main(), call(0), subagent('silent')]]);
  const query = { metric: ['tokens'], groupBy: ['model'] };
  expect(await figures('nothing', query)).toMatchObject([{ keys: ['small'] }]);
  expect((await figures('silent', query))[1]).toMatchObject({ keys: [null], values: { tokens: null }, partial: true });
});

test('a retracted row no longer counts', async () => {
  const [turn] = await store('retracted', [[main(), call(0, { costUsd: 1 })]]);
  const writes = new Writes(++version);
  for (const { table, key } of derivedRows(turn)) writes.retract('home', table, key);
  await writes.commit(db);
  expect((await figures('retracted', { metric: ['cost', 'runs', 'errorRate'] }))[0].values).toEqual({
    cost: 0,
    runs: 0,
    errorRate: null,
  });
  expect(await figures('retracted', { metric: ['cost'], groupBy: ['model'] })).toEqual([]);
});

test.each(METRIC_NAMES)('%s can be asked for alone, by two dimensions of calls', async (metric) => {
  await store('alone', [
    [
      main({ user: 'ada' }),
      call(0, { costUsd: 1, usage: { input: 1, output: 1, cacheRead: 1, cacheWrite: 1 } }),
      { kind: 'tool', key: 't', owner: 'main', name: 'Read', ...at(0) },
    ],
  ]);
  const rows = await figures('alone', { metric: [metric], groupBy: ['model', 'tool'] });
  expect(rows[0].values[metric]).toEqual(expect.any(Number));
});
