// Packs a small store of today's format, with a backup of it and what both must show. See `old-stores.test.ts`.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packagePath } from '../../collector-processor/package';
import { removeFolder, runTurntree, scratchFolder, startCollector, waitFor } from './collector';
import { generateSession } from './generated';
import { hookRequest, loadRecording } from './recordings';
import { queryStopped } from './stored';

const RECORDINGS = ['claude-code/02', 'gemini-cli/08'].map(loadRecording);
/** Only its facts are left, so a later release cannot read its records again. */
const withoutText = generateSession({ seed: 1, start: Date.UTC(2001, 0), turns: 1 });
const purged = hookRequest(
  'claude-code',
  { session_id: 'purged', hook_event_name: 'UserPromptSubmit', prompt: 'Gone.' },
  1.79e12,
);
const queued = hookRequest(
  'claude-code',
  { session_id: 'queued', hook_event_name: 'UserPromptSubmit', prompt: 'Wait.' },
  1.79e12,
);

async function fill(home: string) {
  let collector = await startCollector({ home });
  const { dataDir } = collector;
  const command = async (...args: string[]) => {
    const { code, stderr } = await runTurntree([...args, '--data-dir', dataDir]);
    if (code !== 0) throw new Error(stderr);
  };
  try {
    await collector.ingest([...RECORDINGS.flatMap(({ requests }) => requests), ...withoutText.requests, purged]);
    await collector.stop();
    const tables = queryStopped(
      dataDir,
      "SELECT name FROM system.tables WHERE database = 'turntree' AND engine LIKE '%MergeTree'",
    );
    queryStopped(dataDir, tables.replace(/^.+$/gm, 'OPTIMIZE TABLE $& FINAL;'));

    collector = await startCollector({ home, args: ['--text-retention', '20y'] });
    await waitFor(async () => (await collector.get(`sessions/${withoutText.id}`)).prompt === null);
    // It also waits until all replaced parts are off the disk.
    await command('purge', '--session', 'purged');
    await command('backup', join(home, 'backup.gz'));
    await collector.send(queued);
  } finally {
    await collector.stop('SIGKILL');
  }
  if (!readdirSync(join(dataDir, 'queue')).length)
    throw new Error('The kill came too late to leave a queue. Run it again.');
  for (const name of ['address', 'admin-token']) rmSync(join(dataDir, name));
}

export async function makeStoreFixture() {
  const home = scratchFolder();
  const format = readdirSync(packagePath('schema', 'migrations')).length;
  const file = packagePath('tests', 'fixtures', 'stores', `format-${format}.tar.gz`);
  try {
    await fill(home);
    const { id, totals, prompts } = withoutText;
    const sessions = RECORDINGS.flatMap(({ truth }) => truth.sessions);
    writeFileSync(
      join(home, 'expected.json'),
      JSON.stringify({ sessions, withoutText: { id, totals, prompts }, purged }),
    );
    mkdirSync(dirname(file), { recursive: true });
    execFileSync('tar', ['-czf', file, '--owner=0', '--group=0', '-C', home, 'data', 'backup.gz', 'expected.json']);
    return file;
  } finally {
    removeFolder(home);
  }
}
