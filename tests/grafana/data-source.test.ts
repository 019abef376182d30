import { useBrowser } from '../support/browser';
import { frameOf, linksOf, RANGE, rowsOf, runTargets } from '../support/data-source';
import { startGrafanaLookAlike } from '../support/grafana-look-alike';
import { useRecordedGrafana } from '../support/recorded-grafana';

const stack = useRecordedGrafana('claude-code/04', 'claude-code/07', 'claude-code/08', 'claude-code/11');
const open = useBrowser();
const firstTurnOf = async (recording) => (await stack.collector.turnsOf(stack.recordings[recording].sessionId))[0];
const tagsOf = (row) => Object.fromEntries(row.tags.map(({ key, value }) => [key, value]));
const RUNS = { queryType: 'metric', format: 'table', metrics: ['runs'] };

describe('the trace frame', () => {
  test('holds a turn, field by field', async () => {
    const turn = await firstTurnOf(0);
    const frame = await frameOf(await open(stack.grafana, 'spend'), { queryType: 'trace', turnId: turn.id });
    expect(frame.meta).toEqual({ preferredVisualisationType: 'trace', custom: { turnId: turn.id } });
    expect(Object.fromEntries(frame.fields.map(({ name, type }) => [name, type]))).toEqual({
      ...{
        traceID: 'string',
        spanID: 'string',
        parentSpanID: 'string',
        operationName: 'string',
        serviceName: 'string',
      },
      ...{ serviceTags: 'other', startTime: 'number', duration: 'number', tags: 'other' },
      ...{ kind: 'string', statusCode: 'number', statusMessage: 'string', warnings: 'other' },
    });

    const rows = rowsOf(frame);
    expect(rows).toEqual(
      turn.spans.map((span) => ({
        traceID: turn.id,
        spanID: span.id,
        parentSpanID: span.parentId ?? undefined,
        operationName: span.kind === 'agent' ? 'agent' : span.name,
        serviceName: span.attributes['agent.role'] === 'main' ? 'claude-code' : 'subagent:general-purpose',
        serviceTags: expect.arrayContaining([{ key: 'agent.version', value: '2.1.358' }]),
        startTime: span.start,
        duration: span.end - span.start,
        tags: expect.arrayContaining(Object.entries(span.attributes).map(([key, value]) => ({ key, value }))),
        kind: span.kind === 'llm_call' ? 'client' : 'internal',
        statusCode: span.status !== 'ok' || span.failedAttempts ? 2 : 1,
        statusMessage: span.error,
        warnings: [],
      })),
    );
    expect(rows.every(({ startTime }) => startTime > RANGE.from && startTime < RANGE.to)).toBe(true);
    // Four failed tools, and two model calls that were retried.
    expect(rows.filter((row) => row.statusCode === 2)).toHaveLength(6);
    expect(tagsOf(rows[0])).toMatchObject({ llm_calls: 5, errors: 5, 'tokens.output': 2055, prompt: turn.prompt });
  });

  test('holds a subagent and all below it, with no dangling parent', async () => {
    const turn = await firstTurnOf(1);
    const agentId = turn.agents[2].id;
    const rows = rowsOf(
      await frameOf(await open(stack.grafana, 'spend'), { queryType: 'trace', turnId: turn.id, agentId }),
    );
    const below = turn.spans.filter((span) => [agentId, turn.agents[3].id].includes(span.agentId));
    expect(rows.map((row) => [row.spanID, row.parentSpanID])).toEqual(
      below.map((span, i) => [span.id, i ? span.parentId : undefined]),
    );
  });

  test('labels nesting that the vendor did not give, and gives unfinished spans a length', async () => {
    const page = await open(stack.grafana, 'spend');
    const rowsIn = async (recording) =>
      rowsOf(await frameOf(page, { queryType: 'trace', turnId: (await firstTurnOf(recording)).id }));
    const launched = (await rowsIn(2)).slice(1).filter((row) => row.operationName.startsWith('agent'));
    expect(launched.map((row) => [row.operationName, row.warnings.length])).toEqual(
      Array(3).fill([expect.stringMatching(/^agent \((from hooks|inferred)\)$/), 1]),
    );
    const killed = await rowsIn(3);
    expect(killed[0].duration).toBeGreaterThan(0);
    expect(killed.every(({ duration }) => duration >= 0)).toBe(true);
  });
});

test('rows link to their pages under the sub-path, and to their trace', async () => {
  const page = await open(stack.grafana, 'spend');
  const turn = await firstTurnOf(0);
  const app = '/grafana/a/turntree-agents-app';
  const runs = await frameOf(
    page,
    { queryType: 'agents', turnId: turn.id, filters: { role: ['subagent'] } },
    { range: { from: 0, to: 1 } },
  );
  const [toPage, toExplore] = await linksOf(page, runs, 'agent', 0);
  expect(toPage).toBe(`${app}/turn/${turn.id}/agent/${turn.agents[1].id}`);
  const { datasource, queries } = JSON.parse(new URL(toExplore, page.url()).searchParams.get('left'));
  expect(datasource).toBe('turntree');
  expect((await frameOf(page, queries[0])).meta.custom).toEqual({ turnId: turn.id, agentId: turn.agents[1].id });

  const turns = await frameOf(page, { queryType: 'turns', search: 'write a report' });
  expect(await linksOf(page, turns, 'turnId', 0)).toEqual([`${app}/turn/${turn.id}`, expect.stringContaining(turn.id)]);
  expect(await linksOf(page, turns, 'sessionId', 0)).toEqual([`${app}/sessions/${turn.sessionId}`]);
  const types = await frameOf(page, {
    ...RUNS,
    groupBy: ['agent'],
    filters: { role: ['subagent'], agent: ['Explore'] },
  });
  expect(await linksOf(page, types, 'agent', 0)).toEqual([`${app}/turns?subagentType=Explore&from=0&to=4000000000000`]);
  const withRest = await frameOf(page, { ...RUNS, groupBy: ['agent'], filters: { role: ['subagent'] }, limit: 1 });
  expect(await linksOf(page, withRest, 'agent', 1)).toEqual([`${app}/turns?subagentType=&from=0&to=4000000000000`]);
});

test('findings can be counted, and turns filtered by them', async () => {
  const page = await open(stack.grafana, 'spend');
  const filters = { finding: ['subagent-abandoned'] };
  expect(rowsOf(await frameOf(page, { ...RUNS, groupBy: ['finding'], filters }))).toMatchObject([{ runs: 1 }]);
  expect(rowsOf(await frameOf(page, { queryType: 'turns', filters }))).toMatchObject([
    { findings: 'Subagent abandoned' },
  ]);
});

test('variables may have several values, be All, or be scoped to a repeated panel', async () => {
  const page = await open(stack.grafana, 'spend');
  const types = async (type, scopedVars = {}) => {
    const target = { ...RUNS, groupBy: ['agent'], filters: { role: ['subagent'], agent: ['$type'] } };
    return rowsOf(await frameOf(page, target, { variables: { type }, scopedVars }))
      .map((row) => row.agent)
      .sort();
  };
  expect(await types(['Explore', 'general-purpose'])).toEqual(['Explore', 'general-purpose']);
  expect(await types('*')).toEqual(['Explore', 'general-purpose']);
  expect(await types(['Explore,general-purpose', "{'}"])).toEqual([]);
  expect(await types('*', { type: { value: 'Explore' } })).toEqual(['Explore']);
});

test('a hidden query is not run, and a failed one costs no other its frames', async () => {
  const page = await open(stack.grafana, 'spend', { allow: /40[04]/ });
  const { data, errors } = await runTargets(page, [
    { ...RUNS, hide: true },
    { queryType: 'trace', turnId: 'f'.repeat(32) },
    { metrics: ['joy'] },
    { queryType: 'turns', filters: { tool: ['Bash'] } },
    RUNS,
  ]);
  expect(data.map(({ refId }) => refId)).toEqual(['E']);
  expect(Object.fromEntries(errors.map(({ refId, message }) => [refId, message]))).toEqual({
    B: expect.stringMatching(/no turn/),
    C: expect.stringMatching(/"metric" must be one of/),
    D: expect.stringMatching(/role or tool/),
  });
});

test('the health check names what is wrong, though the proxy hides a 401', async () => {
  const { grafana, collector } = stack;
  const page = await open(grafana, 'spend', { allow: /40[04]|502/ });
  const good = { ...grafana.dataSource };
  async function check(settings) {
    Object.assign(grafana.dataSource, settings);
    const { status, message } = await page.evaluate(async () =>
      (await window.turntreeHost.dataSource()).testDatasource(),
    );
    Object.assign(grafana.dataSource, good);
    return `${status}: ${message}`;
  }
  const gone = await startGrafanaLookAlike({ url: collector.url, viewerToken: '' });
  await gone.stop();

  expect(await check({})).toMatch(/^success: Connected to Turntree \d/);
  expect(await check({ token: 'wrong' })).toMatch(/^error: .*refused .* token/);
  expect(await check({ url: gone.url })).toMatch(/^error: .*cannot be reached/);
  expect(await check({ url: `${collector.url}/api/v1` })).toMatch(/^error: .*not as a Turntree collector/);
  expect(await check({ url: `${grafana.url}/a/other` })).toMatch(/^error: .*not as a Turntree collector/);
});

test.each([
  ['figures', /at least one "metric"/],
  ['figures?metric=cost&groupBy=colour', /"groupBy" must be one of/],
  ['figures?metric=cost&limit=0', /"limit"/],
  ['figures?metric=cost&from=2&to=1', /"from" must not be after/],
  ['series?metric=cost', /needs "from" and "to"/],
  ['series?metric=cost&from=0&to=1798908114737000000', /milliseconds/],
  ['series?metric=cost&from=0&to=1&step=-1', /"step"/],
  ['series?metric=cost&from=0&to=1&timeZone=Mars', /"timeZone"/],
  ['runs?sort=name', /"sort" must be one of/],
  ['dimensions/constructor', /The dimensions are/],
])('GET %s is refused with its cause', async (path, cause) => {
  const reply = await stack.collector.fetch(`/api/v1/${path}`);
  expect([400, 404]).toContain(reply.status);
  expect((await reply.json()).error).toMatch(cause);
});
