// Every release must open the stores and backups of those before it. `node scripts/make-store-fixture.mjs` adds today's.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../collector-processor/package';
import { removeFolder, runTurntree, scratchFolder, startCollector } from './support/collector';
import { expectSums, generateSession } from './support/generated';
import { expectTruth } from './support/truth';

const FOLDER = packagePath('tests', 'fixtures', 'stores');

describe.each(readdirSync(FOLDER))('%s', (archive) => {
  let home, expected, collector;

  beforeEach(() => {
    execFileSync('tar', ['-xzf', join(FOLDER, archive), '-C', (home = scratchFolder())]);
    expected = JSON.parse(readFileSync(join(home, 'expected.json'), 'utf8'));
  });
  afterEach(async () => {
    await collector?.stop();
    removeFolder(home);
  });

  const succeeds = async (...args) =>
    expect(await runTurntree([...args, '--data-dir', collector.dataDir])).toMatchObject({ code: 0 });

  async function expectContents() {
    const fresh = generateSession({ seed: 99 });
    await collector.ingest([expected.purged, ...fresh.requests]);
    for (const session of expected.sessions) {
      const turns = await collector.turnsOf(session.id);
      expectTruth(turns, session);
      expect(turns[0].prompt).toContain(session.turns[0].prompt);
    }
    await expectSums(collector, expected.withoutText);
    await expectSums(collector, fresh);
    expect((await collector.fetch('/api/v1/sessions/purged')).status).toBe(404);
    expect(await collector.get('status')).toMatchObject({ unread: [], failedSessions: [] });
  }

  test('opens, with what was left in its queue, and is the same after a rebuild', async () => {
    collector = await startCollector({ home });
    await expectContents();
    expect((await collector.get('sessions/queued')).prompt).toBe('Wait.');
    await succeeds('rebuild');
    await expectContents();
  });

  test('has a backup that restores', async () => {
    collector = await startCollector({ home, dataDir: join(home, 'restored') });
    await succeeds('restore', join(home, 'backup.gz'));
    await expectContents();
  });
});
