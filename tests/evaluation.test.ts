import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { removeFolder, runTurntree, scratchFolder, startCollector, waitFor } from './support/collector';
import { makeTurn } from './support/made-turn';
import { CLAUDE, claudeLog, keyValues, logsRequest, nanos, spansRequest } from './support/otlp';
import { hookRequest, loadRecording } from './support/recordings';

const [MINUTE, DAY] = [60_000, 86_400_000];
const JSON_TYPE = { 'content-type': 'application/json' };
let home, collector;

beforeAll(async () => (collector = await startCollector({ home: (home = scratchFolder()) })));
afterAll(async () => {
  await collector.stop();
  removeFolder(home);
});

const turnIds = async (query) => (await collector.get(`turns?${query}`)).turns.map(({ id }) => id);
const figures = async (query) =>
  Object.fromEntries(
    (await collector.get(`figures?${query}`)).rows.map((row) => [row.keys?.join() ?? 'rest', row.values]),
  );
const feedbackPath = (turn, agent) => `/api/v1/turns/${turn.id}/agents/${agent.id}/feedback`;
const post = (path, body, headers = {}) =>
  collector.fetch(path, { method: 'POST', headers: { ...JSON_TYPE, ...headers }, body: JSON.stringify(body) });
async function rate(turn, agent, body) {
  expect((await post(feedbackPath(turn, agent), body)).status).toBe(200);
  await collector.settle();
}
const feedbackIn = async (turn) =>
  (await collector.get(`turns/${turn.id}/agents`)).agents.map((agent) => agent.feedback);
const scoresIn = async (turn) => (await collector.get(`turns/${turn.id}/scores`)).scores;
const command = async (...args) =>
  expect(await runTurntree([...args, '--data-dir', collector.dataDir], { home })).toMatchObject({ code: 0 });

function score(name, target, more = {}) {
  const { response, ...ids } = target;
  const attributes = { 'gen_ai.evaluation.name': name, 'gen_ai.response.id': response, ...more };
  const log = {
    eventName: 'gen_ai.evaluation.result',
    timeUnixNano: nanos(Date.now()),
    attributes: keyValues(attributes),
  };
  return logsRequest([{ ...log, ...ids }], { 'service.name': 'judge' });
}

/** A turn with one subagent that has cost `usd` and has not ended, unless `done`. */
async function subagentTurn(session, ago, usd, { done = false, type = 'Explore' } = {}) {
  const start = Date.now() - ago;
  const log = (name, at, more) => claudeLog(session, name, start + at, { 'prompt.id': session, ...more });
  const call = { request_id: session, input_tokens: 1, cost_usd: usd, agent_id: 'x', 'agent.name': type };
  const logs = [
    log('user_prompt', 0, { prompt: 'Go' }),
    log('api_request', 10, call),
    done
      ? log('subagent_completed', 20, { agent_id: 'x' })
      : log('tool_decision', 20, { agent_id: 'x', tool_use_id: 't' }),
  ];
  await collector.ingest([logsRequest(logs, { ...CLAUDE, team: 'clock' })]);
  return (await collector.turnsOf(session))[0];
}

test('findings can be filtered on and counted, and no call counts twice under a filter', async () => {
  const made = makeTurn({ service: 'found' });
  const main = made.agent('main', undefined, { at: 0, lasts: 100 });
  made.model('gpt-4o', main, { at: 1 });
  const worker = made.agent('worker', made.tool('Agent', main, { at: 10 }), { at: 10, lasts: 50, error: 'Gave up' });
  made.model('gpt-4o', worker, { at: 11 });
  for (const at of [20, 30, 40]) made.tool('Bash', worker, { at, input: `try ${at}`, error: 'Exit code 1' });
  await collector.ingest(made.flush());
  const turn = await collector.get(`turns/${made.traceId}`);

  expect(turn.findings).toEqual(['error-streak', 'subagent-failed']);
  expect(await turnIds('vendor=found&finding=error-streak')).toEqual([turn.id]);
  expect(await turnIds('vendor=found&finding=cache-miss&finding=(none)')).toEqual([]);
  expect((await collector.get('filters')).finding).toEqual(turn.findings);
  const one = { runs: 1, llmCalls: 1 };
  expect(await figures('vendor=found&metric=runs&metric=llmCalls&groupBy=finding')).toEqual({
    ...{ '': one, 'error-streak': one, 'subagent-failed': one },
  });
  const both = 'vendor=found&finding=error-streak&finding=subagent-failed';
  expect(await figures(`${both}&metric=runs&metric=llmCalls&groupBy=model`)).toEqual({ 'gpt-4o': one });
  expect(await figures('vendor=found&metric=runs&metric=llmCalls&groupBy=finding&limit=1')).toEqual({
    '': one,
    rest: one,
  });
  expect((await collector.get(`runs?${both}`)).runs.map(({ name }) => name)).toEqual(['worker']);
  expect(await figures('vendor=found&metric=runsWithFindings&groupBy=role')).toEqual({
    main: { runsWithFindings: 0 },
    subagent: { runsWithFindings: 1 },
  });
});

test('the clock finds abandoned subagents, and running ones that are far past the usual cost', async () => {
  for (let i = 0; i < 5; i++) await subagentTurn(`past-${i}`, DAY, 0.2, { done: true });
  const runaway = await subagentTurn('runaway', MINUTE, 3);
  const abandoned = await subagentTurn('abandoned', 20 * MINUTE, 3);
  const near = [await subagentTurn('dear', MINUTE, 0.9), await subagentTurn('novel', MINUTE, 3, { type: 'Plan' })];

  expect(runaway.timedFindings).toMatchObject([
    { kind: 'runaway-cost', agentId: runaway.agents[1].id, message: expect.stringMatching(/\$3\.00.*\$0\.2000/) },
  ]);
  expect(abandoned).toMatchObject({ findings: ['subagent-abandoned'], partial: true, agents: [{}, { partial: true }] });
  expect(near).toMatchObject(Array(2).fill({ findings: [], partial: false }));
  expect((await collector.get('turns?finding=runaway-cost')).turns).toMatchObject([
    { id: runaway.id, findings: ['runaway-cost'] },
  ]);
  expect(await turnIds('team=clock&finding=subagent-abandoned')).toEqual([abandoned.id]);
  expect(await figures('team=clock&role=subagent&metric=runs&groupBy=finding')).toEqual({
    '': { runs: 7 },
    'runaway-cost': { runs: 1 },
    'subagent-abandoned': { runs: 1 },
  });
  expect((await collector.get('sessions/abandoned')).partial).toBe(true);
  expect((await collector.get('figures?metric=cost&finding=subagent-abandoned')).rows).toMatchObject([
    { partial: true },
  ]);
});

describe('on a recorded turn', () => {
  const recording = loadRecording('claude-code/02');
  let turn;
  beforeAll(async () => {
    await collector.ingest(recording.requests);
    [turn] = await collector.turnsOf(recording.sessionId);
  });

  test("each agent's context is given call by call", async () => {
    const { agents } = await collector.get(`turns/${turn.id}/context`);
    expect(agents.map(({ calls }) => calls.length)).toEqual(turn.agents.map((agent) => agent.llmCalls));
    const read = agents[0].calls.reduce((sum, { cached }) => sum + cached, 0);
    expect(read).toBe(turn.agents[0].tokens.cacheRead);
    expect(agents[1].growth[0].costUsd).toBeGreaterThan(0);
  });

  test('a late score appears once on the span that it names, by span or by response', async () => {
    const tool = turn.spans.find((span) => span.kind === 'tool_call');
    const call = turn.spans.find((span) => span.responseId);
    const [traceId] = turn.traceIds;
    const why = { 'gen_ai.evaluation.score.value': 0, 'gen_ai.evaluation.explanation': 'It wandered off.' };
    const scores = [
      score('by span', { traceId, spanId: tool.nativeSpanId }, why),
      score('by response', { traceId: 'a'.repeat(32), spanId: 'b'.repeat(16), response: call.responseId }),
      score('by both', { traceId, spanId: call.nativeSpanId, response: call.responseId }),
      score('as forwarded', { traceId: turn.id, spanId: turn.agents[1].id }),
      score('on no row', { traceId, spanId: 'c'.repeat(16) }),
      score('of another trace', { traceId: 'd'.repeat(32), spanId: tool.nativeSpanId }),
    ];
    await collector.ingest([...scores, ...scores]);
    const found = await scoresIn(turn);
    expect(found.map(({ name, spanId }) => [name, spanId]).sort()).toEqual([
      ['as forwarded', turn.agents[1].id],
      ['by both', call.id],
      ['by response', call.id],
      ['by span', tool.id],
      ['on no row', turn.agents[0].id],
    ]);
    expect(found.find(({ name }) => name === 'by span')).toMatchObject({ value: 0, explanation: 'It wandered off.' });
  });

  test('feedback is replaced, taken back, masked, filtered on and counted', async () => {
    const [main, subagent] = turn.agents;
    await rate(turn, main, { rating: 'down' });
    await rate(turn, main, { rating: null });
    await rate(turn, subagent, { rating: 'up' });
    await rate(turn, subagent, { rating: 'down', note: `It printed ghp_${'a1'.repeat(18)}` });
    await rate(turn, subagent, { rating: 'down', reader: 'other', note: 'Too slow' });
    const [none, given] = await feedbackIn(turn);
    expect(none).toBeUndefined();
    expect(given).toMatchObject([{ rating: 'down', note: expect.not.stringContaining('a1a1') }, { reader: 'other' }]);
    expect([await turnIds('feedback=down'), await turnIds('feedback=up')]).toEqual([[turn.id], []]);
    expect(await figures('metric=thumbsDown&metric=thumbsUp&groupBy=agent&feedback=down')).toEqual({
      [subagent.name]: { thumbsDown: 2, thumbsUp: 0 },
    });
    expect(await collector.get(`turns/${turn.id}`)).toMatchObject({ end: turn.end, costUsd: turn.costUsd });
  });

  test('feedback needs the viewer token, the same site and a proper body, and ingest cannot make any', async () => {
    const [path, before] = [feedbackPath(turn, turn.agents[0]), await feedbackIn(turn)];
    const up = { rating: 'up' };
    const replies = await Promise.all([
      post(path, up, { authorization: 'Bearer wrong' }),
      post(path, up, { origin: 'https://example.com' }),
      post(path, up, { 'content-type': 'text/plain' }),
      post(path, { rating: 'toString' }),
      post(path, { ...up, note: 'x'.repeat(2001) }),
      post(feedbackPath(turn, turn.spans.at(-1)), up),
      collector.post(hookRequest('feedback', up)),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([401, 403, 415, 400, 400, 404, 404]);
    const alike = {
      ...up,
      source: 'feedback',
      session_id: `claude-code:${turn.sessionId}`,
      agent_id: turn.agents[0].id,
    };
    await collector.ingest([
      hookRequest('claude-code', alike),
      logsRequest([{ eventName: 'feedback', source: 'feedback', attributes: keyValues(alike) }]),
    ]);
    expect(await feedbackIn(turn)).toEqual(before);
  });
});

test('feedback and scores outlast a rebuild and a backup, feedback outlasts text retention, and a purge takes both', async () => {
  const ids = { traceId: 'e'.repeat(32), spanId: 'f'.repeat(16) };
  const judged = { 'gen_ai.evaluation.name': 'tone', 'gen_ai.evaluation.explanation': 'A curt answer' };
  const root = {
    ...ids,
    name: 'invoke_agent main',
    startTimeUnixNano: nanos(Date.now() - 9 * DAY),
    endTimeUnixNano: nanos(Date.now() - 9 * DAY + 5),
    attributes: keyValues({ 'gen_ai.operation.name': 'invoke_agent', 'input.value': 'An old prompt' }),
    events: [{ name: 'gen_ai.evaluation.result', attributes: keyValues(judged) }],
  };
  await collector.ingest([score('early', ids, { 'gen_ai.evaluation.explanation': 'A hasty verdict' })]);
  await collector.ingest([spansRequest([root])]);
  const turn = await collector.get(`turns/${ids.traceId}`);
  await rate(turn, turn.spans[0], { rating: 'up', note: 'A kept note' });
  async function expectKept() {
    expect(await feedbackIn(turn)).toMatchObject([[{ rating: 'up', note: 'A kept note' }]]);
    expect((await scoresIn(turn)).map(({ name }) => name)).toEqual(['tone', 'early']);
  }

  await command('rebuild');
  await expectKept();
  const backup = join(home, 'backup.gz');
  await command('backup', backup);
  await collector.stop();
  const dataDir = join(home, 'restored');
  collector = await startCollector({ home, dataDir });
  await command('restore', backup);
  await expectKept();

  await collector.stop();
  collector = await startCollector({ home, dataDir, args: ['--text-retention', '7d'] });
  await waitFor(async () => (await collector.get(`sessions/${turn.sessionId}`)).promptExpired, 'the text to expire');
  await command('rebuild');
  await expectKept();

  await command('purge', '--session', turn.sessionId);
  await command('backup', join(home, 'after.gz'));
  expect(gunzipSync(readFileSync(join(home, 'after.gz'))).toString()).not.toMatch(
    /A kept note|A curt answer|A hasty verdict/,
  );
}, 120_000);
