import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { select } from '../collector-processor/store/database';
import { openServer } from '../collector-processor/store/server';
import { startClickHouseFront } from './support/clickhouse-front';
import { removeFolder, runTurntree, scratchFolder, startCollector, waitFor } from './support/collector';
import { expectSums, generateSession } from './support/generated';
import { historyRequests } from './support/history';
import { CLAUDE, claudeLog, logsRequest } from './support/otlp';
import { loadRecording } from './support/recordings';
import { allReplies, everythingStored, filesHolding, queryStopped } from './support/stored';

const DAY = 86_400_000;
let front, home, dataDir, collector;
let databases = 0;

beforeAll(async () => (front = await startClickHouseFront()));
afterAll(() => front.stop());
beforeEach(() => (dataDir = join((home = scratchFolder()), 'data')));
afterEach(async () => {
  await collector?.stop();
  removeFolder(home);
});

const command = (...args) => runTurntree([...args, '--data-dir', dataDir], { home });
const succeeds = async (...args) => expect(await command(...args)).toMatchObject({ code: 0 });
const sessionIds = async () => (await collector.get('sessions')).sessions.map((session) => session.id).sort();

/** A backup has every table's rows, on both drivers. */
async function backedUpText() {
  await succeeds('backup', join(home, 'all.gz'));
  return gunzipSync(readFileSync(join(home, 'all.gz'))).toString();
}

describe.each(['embedded', 'server'])('on the %s driver', (driver) => {
  let storeArgs;
  beforeEach(() => (storeArgs = driver === 'server' ? ['--clickhouse-url', `${front.url}/upkeep${databases++}`] : []));

  async function start(...args) {
    await collector?.stop();
    collector = await startCollector({ home, dataDir, args: [...storeArgs, ...args] });
  }

  test('a purged session is gone, and no resend, rebuild or restore brings it back', async () => {
    const [gone, kept] = [generateSession({ seed: 1 }), generateSession({ seed: 2 })];
    const linked = loadRecording('opencode/02');
    await start();
    await collector.ingest([...gone.requests, ...kept.requests, ...linked.requests]);
    await succeeds('backup', join(home, 'before.gz'));

    expect((await command('purge', '--session', gone.id)).stdout).toBe('Purged the session, with 2 turns.\n');
    await succeeds('purge', '--session', linked.sessionId);
    expect(await sessionIds()).toEqual([kept.id]);
    if (driver === 'embedded') expect(filesHolding(dataDir, gone.id)).toEqual([]);

    await collector.ingest([...gone.requests, ...linked.requests]);
    await succeeds('rebuild');
    await succeeds('restore', join(home, 'before.gz'));
    expect(await sessionIds()).toEqual([kept.id]);
    await expectSums(collector, kept);
    const secrets = [gone.id, gone.prompts[0].slice(-14), linked.truth.sessions[0].turns[0].prompt];
    const everything = await backedUpText();
    expect(secrets.filter((secret) => everything.includes(secret))).toEqual([]);
    if (driver === 'server') return;
    await collector.stop();
    const stored = everythingStored(dataDir);
    expect(secrets.filter((secret) => stored.includes(secret))).toEqual([]);
    expect(stored).toContain(kept.id);
  });

  test("a purged user's past is gone, also when it arrives later, and their new work is kept", async () => {
    const user = 'leaver@example.com';
    const [theirs, unseen, others] = [
      generateSession({ seed: 3, user }),
      generateSession({ seed: 4, user }),
      generateSession({ seed: 5 }),
    ];
    const withoutTurn = logsRequest([claudeLog('idle-session', 'plugin_loaded', Date.now())], {
      ...CLAUDE,
      'user.name': user,
    });
    await start();
    await collector.ingest([...theirs.requests, ...others.requests, withoutTurn]);
    await succeeds('purge', '--user', user);
    expect(await backedUpText()).not.toContain(user);

    await collector.ingest([...theirs.requests, ...unseen.requests]);
    expect(await sessionIds()).toEqual([others.id]);
    await waitFor(async () => !(await backedUpText()).includes(user));

    const later = generateSession({ seed: 6, user, start: Date.now() + 1000 });
    await collector.ingest(later.requests);
    await expectSums(collector, later);
  });

  test('retention drops old sessions, and text retention keeps trees and sums through a rebuild and a late record', async () => {
    const [ancient, old, fresh] = [400, 40, 0.1].map((days, i) =>
      generateSession({ seed: 10 + i, start: Date.now() - days * DAY }),
    );
    await start();
    await collector.ingest([ancient, old, fresh].flatMap((session) => session.requests));
    const shapeOf = async () =>
      (await collector.turnsOf(old.id)).map(({ spans }) =>
        spans.map(({ id, parentId, rollup }) => ({ id, parentId, rollup })),
      );
    const shape = await shapeOf();

    await start('--retention', '1y', '--text-retention', '30d');
    await waitFor(async () => (await collector.get(`sessions/${old.id}`)).prompt === null);
    expect(await sessionIds()).toEqual([old.id, fresh.id].sort());
    expect((await collector.turnsOf(old.id))[0].spans[0]).toMatchObject({ prompt: null, textExpired: true });
    expect((await collector.turnsOf(fresh.id))[0].spans[0].prompt).toBe(fresh.prompts[0]);
    const everything = await backedUpText();
    expect([ancient.id, old.prompts[0].slice(-14)].filter((text) => everything.includes(text))).toEqual([]);

    await succeeds('rebuild');
    await collector.ingest(old.requests.slice(0, 5));
    await expectSums(collector, old);
    expect(await shapeOf()).toEqual(shape);
  });

  test('a backup of the embedded store restores to the same replies', async () => {
    const source = await startCollector();
    await source.ingest(
      ['claude-code/04', 'claude-code/12', 'claude-code/14', 'opencode/02'].flatMap(
        (name) => loadRecording(name).requests,
      ),
    );
    const file = join(home, 'backup.gz');
    expect((await runTurntree(['backup', file, '--data-dir', source.dataDir])).code).toBe(0);
    const replies = await allReplies(source);
    await source.stop();
    expect(statSync(file).mode & 0o777).toBe(0o600);

    await succeeds('restore', file, ...storeArgs);
    await start();
    expect(await allReplies(collector)).toEqual(replies);
  });
});

test('a purge removes the files that held a session, and an import does not bring it back', async () => {
  const recordings = ['claude-code/02', 'codex/07', 'gemini-cli/01', 'opencode/01'].map(loadRecording);
  const partsOf = (table) =>
    readdirSync(join(dataDir, 'clickhouse', 'data', 'turntree', table)).filter((name) => /_\d+_\d+_\d+/.test(name));
  collector = await startCollector({ home, dataDir });
  for (const { requests, sessionId } of recordings) {
    await collector.ingest(requests);
    const before = partsOf('texts');
    await succeeds('purge', '--session', sessionId);
    expect(before).not.toEqual([]);
    expect(partsOf('texts').filter((part) => before.includes(part))).toEqual([]);
  }

  for (const { writeHome } of recordings) await collector.ingest(await historyRequests(writeHome));
  expect(await sessionIds()).toEqual([]);
  const secrets = recordings.flatMap(({ sessionId, truth }) => [sessionId, truth.sessions[0].turns[0].prompt]);
  await waitFor(async () => {
    const everything = await backedUpText();
    return !secrets.some((secret) => everything.includes(secret));
  });
});

test("a purge takes the unlinked side thread that quotes its prompt, and leaves another session's", async () => {
  const { requests, sessionId, truth } = loadRecording('codex/07');
  const { prompt } = truth.sessions[0].turns[0];
  const twin = requests.map(({ body, ...rest }) => ({
    ...rest,
    body: body
      .toString()
      .replace(/\b01a2(?=[\da-f]{4}-)/g, '01a3')
      .replaceAll(prompt, 'Another question.'),
  }));
  const threadsOfTwin = async () => new Set((await backedUpText()).match(/codex:01a3[\w-]+/g));
  collector = await startCollector({ home, dataDir });
  await collector.ingest([...requests, ...twin]);
  const before = await threadsOfTwin();
  await succeeds('purge', '--session', sessionId);
  expect((await backedUpText()).match(/codex:01a2[\w-]+/g)).toBeNull();
  expect([await threadsOfTwin(), before.size > 1]).toEqual([before, true]);
});

test('a purge on a server empties the inbox of text', async () => {
  const [url, session] = [`${front.url}/inbox`, generateSession({ seed: 30 })];
  collector = await startCollector({ home, dataDir, args: ['--clickhouse-url', url] });
  await collector.ingest(session.requests);
  await succeeds('purge', '--session', session.id);
  const db = await openServer(url);
  expect(await select(db, "SELECT id FROM inbox WHERE batch != ''").finally(() => db.close())).toEqual([]);
});

test('a purge and retention forget which spans were forwarded, of their own turns only', async () => {
  const [purged, old, kept] = [1, 40, 1].map((days, i) =>
    generateSession({ seed: 31 + i, start: Date.now() - days * DAY }),
  );
  collector = await startCollector({ home, dataDir });
  await collector.ingest([purged, old, kept].flatMap((session) => session.requests));
  await collector.stop();
  queryStopped(dataDir, 'INSERT INTO forwarded_spans SELECT turn_id, id FROM spans FINAL');
  const sessionsMarked = () =>
    queryStopped(dataDir, 'SELECT uniqExact(substring(turn_id, 1, 12)) FROM forwarded_spans');

  await succeeds('purge', '--session', purged.id);
  expect(sessionsMarked()).toBe('2\n');
  collector = await startCollector({ home, dataDir, args: ['--retention', '30d'] });
  await waitFor(async () => (await sessionIds()).length === 1);
  await collector.stop();
  expect(sessionsMarked()).toBe('1\n');
});

test('a purge that a crash interrupts is finished at the next start', async () => {
  const [gone, kept] = [generateSession({ seed: 34 }), generateSession({ seed: 35 })];
  collector = await startCollector({ home, dataDir });
  await collector.ingest([...gone.requests, ...kept.requests]);
  const purging = command('purge', '--session', gone.id);
  await waitFor(async () => (await sessionIds()).length === 1);
  await collector.stop('SIGKILL');
  expect((await purging).stderr).toMatch(/^(turntree: The collector stopped.*\n)?$/);

  collector = await startCollector({ home, dataDir });
  await waitFor(async () => !(await backedUpText()).includes(gone.id));
  await expectSums(collector, kept);
});

test('--clickhouse-url names the store to work on, also while a collector has the data folder', async () => {
  const [url, file, session] = [`${front.url}/moved`, join(home, 'move.gz'), generateSession({ seed: 36 })];
  collector = await startCollector({ home, dataDir });
  await collector.ingest(session.requests);
  await succeeds('backup', file);
  expect((await command('restore', file, '--clickhouse-url', url)).stderr).toMatch(/Rebuilding: \d+%/);
  await collector.stop();

  dataDir = join(home, 'on-server');
  collector = await startCollector({ home, dataDir, args: ['--clickhouse-url', url] });
  await expectSums(collector, session);
  await collector.stop();
  expect((await command('backup', file)).stderr).toMatch(/There is no store in .* --clickhouse-url/);
});

test('an upgrade that changes assembly rebuilds by itself, from records that an older adapter did not know', async () => {
  const session = generateSession({ seed: 20 });
  collector = await startCollector({ home, dataDir });
  await collector.ingest(session.requests);
  await collector.stop();
  queryStopped(
    dataDir,
    `CREATE TABLE copy ENGINE = Memory AS SELECT * REPLACE ('other:' AS key, 'unknown' AS problem) FROM records;
     TRUNCATE records; INSERT INTO records SELECT * FROM copy; DROP TABLE copy;
     TRUNCATE facts; TRUNCATE turns; TRUNCATE spans; TRUNCATE agents; TRUNCATE texts;
     INSERT INTO upkeep VALUES ('assembledBy', 'an older release')`,
  );
  collector = await startCollector({ home, dataDir });
  await waitFor(async () => (await sessionIds()).length && !(await collector.get('status')).unread.length);
  await expectSums(collector, session);
  expect((await collector.turnsOf(session.id))[0].spans[0].prompt).toBe(session.prompts[0]);
});

test('the commands name what is wrong, and change nothing', async () => {
  expect((await command('rebuild')).stderr).toMatch(/There is no store in .* Pass --data-dir/);
  collector = await startCollector({ home, dataDir });
  await collector.ingest(generateSession({ seed: 21 }).requests);
  expect((await command('purge', '--session', 'mistyped')).stderr).toContain('nothing of the session "mistyped"');
  expect((await command('purge')).stderr).toContain('--session <id> or --user <name>');
  expect((await command('serve', '--retention', 'soon')).stderr).toContain('such as 12h, 30d');

  const file = join(home, 'cut.gz');
  await succeeds('backup', file);
  writeFileSync(file, readFileSync(file).subarray(0, -100));
  expect(await command('restore', file)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is not a whole Turntree backup'),
  });
  expect((await command('restore', join(home, 'absent'))).stderr).toContain('ENOENT');
  expect(await sessionIds()).toHaveLength(1);
});
