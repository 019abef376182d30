import { applyChanges } from '../schema/tree';
import { startCollector } from './support/collector';
import { generateSession } from './support/generated';
import { CLAUDE, claudeLog, logsRequest } from './support/otlp';
import { loadRecording } from './support/recordings';

const HOUR = 3_600_000;
const START = Date.UTC(2026, 0, 1);
const sessions = [0, 1, 2, 3, 4].map((i) =>
  generateSession({ seed: i, start: START + i * HOUR, user: i % 2 ? 'ana' : 'bo', subagents: i ? 1 : 0 }),
);
const GENERATED = `from=${START}&to=${START + 9 * HOUR}`;
const newestFirst = sessions.flatMap((session) => session.prompts).reverse();
/** They start in the same millisecond, so only their ids can order them. */
const AWKWARD = [
  '100% done',
  'a_b',
  'aXb',
  "it's",
  'back\\slash',
  '{q:String}',
  'ÜBER 🌳',
  "'; SELECT 1 --",
  'two\nlines',
];
const failures = loadRecording('claude-code/04');
let collector;

beforeAll(async () => {
  collector = await startCollector();
  const awkward = AWKWARD.map((prompt, i) =>
    claudeLog(`odd${i}`, 'user_prompt', START - HOUR, { prompt, 'prompt.id': 'p' }),
  );
  await collector.ingest([
    ...sessions.flatMap((each) => each.requests),
    logsRequest(awkward, CLAUDE),
    ...failures.requests,
  ]);
});
afterAll(() => collector.stop());

const turns = async (query) => (await collector.get(`turns?${query}`)).turns;
const ticketOf = (prompt) => prompt.slice(-14);
/** A list cuts long prompts, and the start of each is its own. */
const starts = (prompts) => prompts.map((prompt) => prompt.slice(0, 100));
const found = async (query) => starts((await turns(query)).map((turn) => turn.prompt));
const search = (text) => `q=${encodeURIComponent(text)}`;

async function allPages(path, field, limit) {
  const items = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await collector.get(`${path}&limit=${limit}&cursor=${cursor}`);
    expect(page[field].length).toBeLessThanOrEqual(limit);
    items.push(...page[field]);
    cursor = page.next;
  }
  return items;
}

describe('lists', () => {
  test('turns and sessions come newest first, and a session has its turns in order', async () => {
    expect(await found(GENERATED)).toEqual(starts(newestFirst));
    const listed = (await collector.get(`sessions?${GENERATED}`)).sessions;
    expect(listed.map(({ id, llmCalls }) => [id, llmCalls])).toEqual(
      sessions.map(({ id, totals }) => [id, totals.llmCalls]).reverse(),
    );
    const own = (await collector.get(`sessions/${sessions[1].id}`)).turns;
    expect(starts(own.map((turn) => turn.prompt))).toEqual(starts(sessions[1].prompts));
  });

  test.each([
    ['turns?sort=newest', 'turns'],
    ['turns?sort=cost', 'turns'],
    ['turns?sort=duration', 'turns'],
    ['sessions?from=0', 'sessions'],
  ])('the pages of %s hold each row once, ties included', async (path, field) => {
    const whole = await collector.get(`${path}&limit=1000`);
    expect([whole.next, whole[field].length > AWKWARD.length]).toEqual([null, true]);
    for (const limit of [1, 4]) expect(await allPages(path, field, limit)).toEqual(whole[field]);
  });

  test('sorts by cost and by duration', async () => {
    for (const [sort, field] of [
      ['cost', 'costUsd'],
      ['duration', 'durationMs'],
    ]) {
      const values = (await turns(`${GENERATED}&sort=${sort}`)).map((turn) => turn[field]);
      expect(values).toEqual(values.toSorted((a, b) => b - a));
    }
  });

  test('filters combine, and a repeated one matches any of its values', async () => {
    const count = async (query) => (await turns(`${GENERATED}&${query}`)).length;
    const queries = ['user=ana', 'user=ana&user=bo', 'user=bo&subagentType=Explore', 'vendor=codex', 'hasErrors=true'];
    expect(await Promise.all(queries.map(count))).toEqual([4, 10, 4, 0, 0]);
    expect(new Set((await turns('hasErrors=true')).map((turn) => turn.sessionId))).toEqual(
      new Set([failures.sessionId]),
    );
    expect(await collector.get(`filters?${GENERATED}`)).toMatchObject({
      user: ['ana', 'bo'],
      subagentType: ['Explore'],
    });
  });

  test('a turn is in a range if any of it is, and any range is accepted', async () => {
    expect(await found(`from=${START + 100}&to=${START + 101}`)).toEqual(starts([sessions[0].prompts[0]]));
    const all = await turns('');
    for (const range of ['from=-1e300&to=1e300', 'from=0.5&to=9007199254740993000'])
      expect(await turns(range)).toEqual(all);
    expect(await turns('from=9&to=1')).toEqual([]);
  });

  test('a page is never longer than the limit on pages', async () => {
    const many = Array.from({ length: 1001 }, (_, i) =>
      claudeLog('long', 'user_prompt', 1e12 + i, { 'prompt.id': `p${i}` }),
    );
    const own = await startCollector();
    try {
      await own.ingest([logsRequest(many, CLAUDE)]);
      const page = await own.get('turns?limit=1000000');
      expect([page.turns.length, (await own.get(`turns?cursor=${page.next}`)).turns.length]).toEqual([1000, 1]);
    } finally {
      await own.stop();
    }
  });
});

describe('search', () => {
  test.each(AWKWARD)('takes %j as text', async (text) => expect(await found(search(text))).toEqual([text]));

  test('ignores case, and finds tool text and ids', async () => {
    expect(await found(search('über'))).toEqual(['ÜBER 🌳']);
    const [turn] = await collector.turnsOf(sessions[2].id);
    const output = JSON.parse(turn.spans.find((span) => span.name === 'Bash').input).command.split('\n')[0];
    for (const text of [turn.id, turn.traceIds[0].toUpperCase(), output])
      expect((await turns(search(text))).map(({ id }) => id)).toContain(turn.id);
    expect(await turns(search(sessions[2].id))).toHaveLength(2);
    expect(await turns(search('nowhere to be found'))).toEqual([]);
  });

  test('queries that run at once each get the answer to their own parameters', async () => {
    const asked = Array.from({ length: 100 }, (_, i) => newestFirst[i % newestFirst.length]);
    const answers = await Promise.all(asked.map((prompt) => found(search(ticketOf(prompt)))));
    expect(answers).toEqual(starts(asked).map((prompt) => [prompt]));
  });
});

test("a turn's logs page in order, and filter by agent, level, text and noise", async () => {
  const [turn, other] = await collector.turnsOf(sessions[3].id);
  const logs = (query, { id } = turn) => collector.get(`turns/${id}/logs?limit=1000&${query}`);
  const [all, quiet] = [await logs('noise=true'), await logs('')];
  expect(all.logs.map((line) => line.time)).toEqual(all.logs.map((line) => line.time).sort());
  expect(await allPages(`turns/${turn.id}/logs?noise=true`, 'logs', 7)).toEqual(all.logs);
  expect(quiet).toEqual({ ...all, logs: all.logs.filter((line) => !line.noise), total: all.total - all.noise });
  expect(all.noise).toBeGreaterThan(0);

  const sent = sessions[3].requests
    .filter(({ path }) => path === '/v1/logs')
    .flatMap(({ body }) => JSON.parse(body).resourceLogs[0].scopeLogs[0].logRecords);
  expect(all.total + (await logs('noise=true', other)).total).toBe(sent.length);

  const calls = (lines) => lines.filter((line) => line.name.endsWith('api_request')).length;
  for (const agent of turn.agents) expect(calls((await logs(`agent=${agent.id}`)).logs)).toBe(agent.llmCalls);
  expect((await logs(search(ticketOf(sessions[3].prompts[0]).toUpperCase()))).total).toBe(1);
  expect((await logs('level=error')).total).toBe(0);
  const errors = await logs('level=error', (await collector.turnsOf(failures.sessionId))[0]);
  expect([...new Set(errors.logs.map((line) => line.level))]).toEqual(['error']);
});

test('following the changes of a turn as it arrives gives what reading it whole gives', async () => {
  const own = await startCollector();
  try {
    const { requests, sessionId } = loadRecording('claude-code/07');
    const [half, seen] = [requests.length >> 1, { changed: 0, kept: 0 }];
    await own.ingest(requests.slice(0, half));
    const [{ id }] = await own.turnsOf(sessionId);
    let followed = await own.get(`turns/${id}`);
    for (const request of requests.slice(half)) {
      await own.ingest([request]);
      const changes = await own.get(`turns/${id}/changes?since=${followed.revision}`);
      followed = applyChanges(followed, changes);
      expect(followed).toEqual(await own.get(`turns/${id}`));
      seen.changed += changes.spans.length;
      seen.kept += followed.spans.length - changes.spans.length;
    }
    expect(Math.min(seen.changed, seen.kept)).toBeGreaterThan(0);
    expect(await own.get(`turns/${id}/changes?since=${followed.revision}`)).toMatchObject({ spans: [], removed: [] });
  } finally {
    await own.stop();
  }
});

test.each([
  ['turns?limit=0', 400, '"limit"'],
  ['turns?from=yesterday', 400, '"from"'],
  ['turns?cursor=nonsense', 400, '"cursor"'],
  ['turns?sort=age', 400, '"sort"'],
  [`turns?q=${'x'.repeat(1001)}`, 400, '"q"'],
  ['sessions/%E0', 400, 'percent-encoded'],
  ['sessions/absent', 404, 'no session'],
  ['turns/absent/logs', 404, 'no turn'],
  ['elsewhere', 404, 'no GET request'],
])('bad request %# is refused with its cause', async (path, status, cause) => {
  const reply = await collector.fetch(`/api/v1/${path}`);
  expect([reply.status, (await reply.json()).error]).toEqual([status, expect.stringContaining(cause)]);
});
