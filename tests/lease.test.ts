import { Lease } from '../collector-processor/pipeline/lease';
import type { Database } from '../collector-processor/store/database';
import { forDeployment, migrate } from '../collector-processor/store/migrate';
import { waitFor } from './support/collector';
import { useTeam } from './support/team';

const team = useTeam();
const SECONDS = 2;
const insertLink = (db: Database) => db.insert('links', ['key', 'other'], Buffer.from('a\tb\n'));

test('of several that claim at once, one holds it at a time, and each gets its turn', async () => {
  const db = await team.connect();
  await migrate(db);
  const waiting = new Set(['a', 'b', 'c', 'd'].map((name) => new Lease(db, name, () => '', SECONDS)));
  const holders = () => [...waiting].filter((lease) => lease.term);
  let most = 0;
  const watch = setInterval(() => (most = Math.max(most, holders().length)), 1);
  while (waiting.size) {
    const holder = await waitFor(() => holders()[0]);
    await insertLink(db);
    await holder.release();
    waiting.delete(holder);
  }
  clearInterval(watch);
  expect(most).toBe(1);
});

test('a holder that is cut off loses it, and what it began can never write again', async () => {
  const db = await team.connect();
  await migrate(db);
  const log = jest.spyOn(console, 'error').mockImplementation(() => {});
  let cutOff = false;
  const flaky: Database = {
    ...db,
    insert: (...args) => (cutOff ? Promise.reject(new Error('cut')) : db.insert(...args)),
  };
  const first = new Lease(flaky, 'first', () => '', SECONDS);
  await waitFor(() => first.term);
  const fenced = first.fenced();
  const second = new Lease(db, 'second', () => '', SECONDS);

  cutOff = true;
  await waitFor(() => second.term);
  expect(first.term).toBeUndefined();
  cutOff = false;
  await second.release();
  await waitFor(() => first.term);
  await expect(insertLink(fenced)).rejects.toThrow(/ran out/);
  await first.release();
  log.mockRestore();
});

test('a replicated database gets replicated tables, and ClickHouse Cloud keeps its own settings', () => {
  const table = 'CREATE TABLE t (v UInt8) ENGINE = ReplacingMergeTree(v) ORDER BY v SETTINGS index_granularity = 1';
  expect(forDeployment(table, 'replicated')).toMatch(/ENGINE = ReplicatedReplacingMergeTree\(v\).*fsync_after_insert/);
  expect(forDeployment(table, 'single')).toMatch(/ENGINE = ReplacingMergeTree\(v\).*fsync_after_insert/);
  expect(forDeployment(table, 'cloud')).toBe(table);
});
