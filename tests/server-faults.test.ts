import { setTimeout as sleep } from 'node:timers/promises';
import { select } from '../collector-processor/store/database';
import { waitFor } from './support/collector';
import { hookRequest, loadRecording, loadRecordings } from './support/recordings';
import { expectRecordings, useTeam } from './support/team';

/** Set it to 600 for the full ten minutes. */
const OUTAGE_MS = Number(process.env.OUTAGE_SECONDS ?? 2) * 1000;

const team = useTeam();
const failures = loadRecording('claude-code/04');

test(
  'while the server is down, every request is accepted, also after a crash, and all is stored when it returns',
  async () => {
    const dataDir = team.folder();
    const recordings = loadRecordings('claude-code').slice(0, 7);
    const requests = recordings.flatMap((recording) => recording.requests);
    const first = await team.start([], { dataDir });
    await first.ingest(requests.splice(0, 10));

    await team.front.down();
    for (const request of requests.splice(0, 10)) await first.send(request);
    await first.stop('SIGKILL');
    const second = await team.start([], { dataDir });
    for (const request of requests) {
      await second.send(request);
      await sleep(OUTAGE_MS / requests.length);
    }
    const status = await second.get('status');
    expect(status.pending).toBeGreaterThan(requests.length);
    expect(status.storeError).toMatch(/cannot be reached/);
    expect(await (await second.fetch('/metrics')).text()).toContain('turntree_store_up 0');
    const list = await second.fetch('/api/v1/turns');
    expect([list.status, (await list.json()).error]).toEqual([503, expect.stringContaining('cannot be reached')]);

    await team.front.down(false);
    await second.settle();
    await expectRecordings(second, recordings);
    expect(await second.get('status')).toMatchObject({ storeError: null, disk: { queueBytes: 0 } });
    expect(second.output()).not.toContain('p%40ss');
  },
  OUTAGE_MS + 120_000,
);

test('the queue for a server that is down is bounded, and takes requests again once it has drained', async () => {
  const collector = await team.start(['--queue-mb', '1']);
  const prompt = (i) =>
    hookRequest('claude-code', {
      session_id: `s${i}`,
      hook_event_name: 'UserPromptSubmit',
      prompt: 'word '.repeat(20_000),
    });
  await team.front.down();
  let accepted = 0;
  await waitFor(async () => (await collector.post(prompt(accepted))).status === 503 || !++accepted);
  expect(accepted).toBe(11);

  await team.front.down(false);
  await collector.settle();
  await collector.ingest([prompt(accepted)]);
  const records = await select(await team.connect(), 'SELECT count() AS n FROM records FINAL');
  expect(records).toEqual([{ n: accepted + 1 }]);
});

test('a slow server holds up neither ingest nor the status', async () => {
  const collector = await team.start();
  await team.front.slow(8000);
  for (const request of failures.requests) await collector.send(request);
  // Nothing has left the journal, so no request waited for the server.
  const status = await collector.get('status');
  expect(status.pending).toBeGreaterThan(failures.requests.length);
  expect(status.disk.queueBytes).toBeGreaterThan(0);
  expect(status.storeError).toMatch(/slow/);

  await team.front.slow(0);
  await collector.settle();
  await expectRecordings(collector, [failures]);
});

test.each(['inbox', 'records', 'facts', 'spans', 'turns'])(
  'nothing counts twice when the replies to inserts into %s are lost',
  async (table) => {
    const collector = await team.start();
    await team.front.dropInsertReplies(2, table);
    await collector.ingest(failures.requests, 2);
    expect(await team.front.repliesLeftToDrop()).toBe(0);
    await expectRecordings(collector, [failures]);
  },
);
