// One fault costs only itself. `support/faults.cjs` puts the faults into the built collector.
import { packagePath } from '../collector-processor/package';
import { removeFolder, runTurntree, scratchFolder, startCollector, waitFor } from './support/collector';
import { expectSums, generateSession } from './support/generated';
import { CLAUDE, claudeLog, logsRequest } from './support/otlp';

const FAULTS = { NODE_OPTIONS: `--require ${JSON.stringify(packagePath('tests', 'support', 'faults.cjs'))}` };
const NOW = Date.now();
let home, collector;

beforeEach(async () => (collector = await startCollector({ home: (home = scratchFolder()), env: FAULTS })));
afterEach(async () => {
  await collector.stop();
  removeFolder(home);
});

const prompt = (session, text, i = 0) =>
  claudeLog(session, 'user_prompt', NOW + i, { prompt: text, 'prompt.id': `${session}-${i}` });
const prompts = async () => (await collector.get('turns')).turns.map((turn) => turn.prompt).sort();
const metrics = async () => (await collector.fetch('/metrics')).text();

async function rebuildWithoutFaults() {
  await collector.stop();
  collector = await startCollector({ home });
  expect(await runTurntree(['rebuild', '--data-dir', collector.dataDir])).toMatchObject({ code: 0 });
}

test('a record that makes an adapter throw costs only itself, is reported, and counts after a fix', async () => {
  const records = ['before', 'unextractable', 'after'].map((text, i) => prompt('s', text, i));
  await collector.ingest([logsRequest(records, CLAUDE)]);
  expect(await prompts()).toEqual(['after', 'before']);
  expect((await collector.get('status')).unread).toMatchObject([
    { vendor: 'claude-code', problem: 'failed', count: 1 },
  ]);
  expect(await metrics()).toContain('turntree_unread_records{vendor="claude-code",problem="failed"} 1');

  await rebuildWithoutFaults();
  expect(await prompts()).toEqual(['after', 'before', 'unextractable']);
  expect((await collector.get('status')).unread).toEqual([]);
});

test('a decoding thread that dies asks its senders to try again, and is replaced', async () => {
  const reply = await collector.post(logsRequest([prompt('s', 'thread-ending')], CLAUDE));
  expect([reply.status, reply.headers.get('retry-after')]).toEqual([503, '1']);
  await collector.ingest([logsRequest([prompt('s', 'after', 1)], CLAUDE)]);
  expect(await prompts()).toEqual(['after']);
});

test('a session that cannot be assembled holds up no other, is reported, and shows after a fix', async () => {
  await collector.ingest([logsRequest([prompt('unobservable', 'stuck'), prompt('other', 'beside')], CLAUDE)]);
  await collector.ingest([logsRequest([prompt('later', 'later')], CLAUDE)]);
  expect(await prompts()).toEqual(['beside', 'later']);
  expect(await collector.get('status')).toMatchObject({
    storeError: null,
    failedSessions: [{ key: 'claude-code:unobservable', error: 'A fault in observe.' }],
  });
  expect(await metrics()).toContain('turntree_failed_sessions 1');

  await rebuildWithoutFaults();
  expect(await prompts()).toEqual(['beside', 'later', 'stuck']);
});

test('a session past the limit on records says that its sums are partial, and others are whole', async () => {
  const [large, small] = [generateSession({ seed: 1, steps: 50 }), generateSession({ seed: 2 })];
  await collector.ingest([...large.requests, ...small.requests], 1);
  const session = await collector.get(`sessions/${large.id}`);
  expect(session.partial).toBe(true);
  expect(session.turns[0].gaps).toContainEqual(
    expect.objectContaining({ message: expect.stringContaining('more than 1,000 records') }),
  );
  await expectSums(collector, small);
});

test('slow searches on every connection stall neither ingest nor the status, and end at their time limit', async () => {
  let ended = 0;
  const searches = [1, 2, 3].map(() => collector.fetch('/api/v1/turns?q=endlessly').finally(() => ended++));
  await waitFor(() => collector.output().match(/A slow query/g)?.length === searches.length);

  const session = generateSession({ seed: 3 });
  await collector.ingest(session.requests);
  expect(ended).toBe(0);

  for (const reply of await Promise.all(searches))
    expect([reply.status, await reply.text()]).toEqual([504, expect.stringContaining('more than 20 s')]);
  await expectSums(collector, session);
});

test('a stop that the engine holds up still ends the process, and loses nothing', async () => {
  const session = generateSession({ seed: 4 });
  const searches = Array.from({ length: 9 }, () => collector.fetch('/api/v1/turns?q=endlessly').catch(() => {}));
  await waitFor(() => collector.output().includes('A slow query'));
  for (const request of session.requests) await collector.send(request);
  await Promise.all([collector.stop('SIGTERM'), ...searches]);
  expect(collector.output()).toContain('The store is still busy');

  collector = await startCollector({ home });
  await collector.settle();
  await expectSums(collector, session);
});
