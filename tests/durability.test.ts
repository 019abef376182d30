import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { removeFolder, runTurntree, scratchFolder, startCollector, waitFor } from './support/collector';
import { expectSums, generateSession } from './support/generated';
import { sendWhileKilling } from './support/killing';
import { loadRecordings } from './support/recordings';
import { queryStopped } from './support/stored';
import { expectTruth } from './support/truth';

let home, collector;
beforeEach(() => (home = scratchFolder()));
afterEach(async () => {
  await collector?.stop();
  removeFolder(home);
});

test('every recording is exact through the store, with kills at random moments and resends', async () => {
  const recordings = loadRecordings();
  const requests = recordings.flatMap((recording) => recording.requests);
  collector = await sendWhileKilling(() => startCollector({ home }), requests, { kills: 4, seed: 7 });
  await collector.ingest(requests.filter((_, i) => i % 7 === 0));
  const sessions = recordings.flatMap(({ truth }) => truth.sessions);
  for (const session of sessions) expectTruth(await collector.turnsOf(session.id), session);
  expect((await collector.get('sessions?limit=200')).sessions).toHaveLength(sessions.length);
});

test('SIGTERM stores what was acknowledged, and exits', async () => {
  const session = generateSession({ seed: 1 });
  collector = await startCollector({ home });
  await Promise.all(session.requests.map(collector.send));
  expect(await collector.stop('SIGTERM')).toBe(0);
  expect(readdirSync(join(collector.dataDir, 'queue'))).toEqual([]);
  expect(queryStopped(collector.dataDir, 'SELECT count() FROM records FINAL')).toBe(`${session.totals.records}\n`);
});

test.each(['SIGABRT', 'SIGSEGV'] as const)(
  'a crash by %s ends the process, so that it can be restarted',
  async (signal) => {
    collector = await startCollector({ home, wrapper: ['/bin/sh', '-c', 'ulimit -c 0; exec "$@"', 'sh'] });
    expect(await collector.stop(signal)).toBeNull();
  },
);

test('a write that a crash tore is passed over', async () => {
  const session = generateSession({ seed: 2 });
  mkdirSync(join(home, 'data', 'queue'), { recursive: true });
  appendFileSync(join(home, 'data', 'queue', '000000000001.tsv'), '\t{"service.na\0\0\0\n\0\0claude-code:s\tid');
  collector = await startCollector({ home });
  await collector.ingest(session.requests);
  await expectSums(collector, session);
});

test('a full queue asks senders to wait, and nothing is lost if they do', async () => {
  const sessions = [3, 4, 5, 6].map((seed) => generateSession({ seed, steps: 60, hooks: false, batch: 500 }));
  collector = await startCollector({ home, args: ['--queue-mb', '1'] });
  const waits = new Set();
  const accepted = async (request) => {
    const reply = await collector.post(request);
    if (!reply.ok) waits.add(`${reply.status} ${reply.headers.get('retry-after')} ${(await reply.json()).message}`);
    return reply.ok;
  };
  await Promise.all(
    sessions.map(async ({ requests }) => {
      for (const request of requests) await waitFor(() => accepted(request));
    }),
  );
  await collector.settle();
  expect([...waits]).toEqual(['503 1 The queue is full.']);
  for (const session of sessions) await expectSums(collector, session);
});

test('an interrupted migration is finished, and a store from a newer release is refused', async () => {
  const session = generateSession({ seed: 7 });
  collector = await startCollector({ home });
  await collector.stop();
  queryStopped(collector.dataDir, 'TRUNCATE migrations; DROP TABLE links');
  collector = await startCollector({ home });
  await collector.ingest(session.requests);
  await expectSums(collector, session);
  await collector.stop();

  queryStopped(collector.dataDir, 'INSERT INTO migrations VALUES (999)');
  const { code, stderr } = await runTurntree([
    'serve',
    '--port',
    '0',
    '--grpc-port',
    '0',
    '--data-dir',
    collector.dataDir,
  ]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('format 999, from a newer Turntree')]);
});

function canMount() {
  try {
    execFileSync('unshare', ['-rm', 'true'], { stdio: 'ignore' });
    return true;
  } catch {
    console.warn('The full-disk test needs Linux mount namespaces, and is skipped.');
    return false;
  }
}

(canMount() ? test : test.skip)(
  'a full disk refuses ingest, goes on reading, reopens, and resumes when space returns',
  async () => {
    const [before, after] = [generateSession({ seed: 8 }), generateSession({ seed: 9 })];
    const holder = spawn('unshare', [
      '-rm',
      'sh',
      '-c',
      'mount -t tmpfs -o size=200m none "$0" && echo mounted && exec cat',
      home,
    ]);
    await once(holder.stdout, 'data');
    const wrapper = [
      execFileSync('which', ['nsenter']).toString().trim(),
      '-t',
      String(holder.pid),
      '-U',
      '-m',
      '--preserve-credentials',
    ];
    const inside = (script) =>
      execFileSync(wrapper[0], [...wrapper.slice(1), 'sh', '-c', script, home], { stdio: 'ignore' });
    try {
      collector = await startCollector({ home, wrapper });
      await collector.ingest(before.requests);
      inside('cat /dev/zero > "$0/filler"; true');

      const refused = await collector.post(after.requests[0]);
      expect([refused.status, refused.headers.get('retry-after'), await refused.text()]).toEqual([
        503,
        '1',
        expect.stringContaining('MiB free'),
      ]);
      await expectSums(collector, before);
      await collector.stop('SIGKILL');
      inside('cat /dev/zero >> "$0/filler"; true');
      collector = await startCollector({ home, wrapper });
      await expectSums(collector, before);

      inside('rm "$0/filler"');
      await collector.ingest(after.requests);
      await expectSums(collector, after);
    } finally {
      holder.kill();
    }
  },
);
