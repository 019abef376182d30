import { mkdtempSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Spool } from './spool';

let folder: string;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'turntree-test-'))));
afterEach(() => rmSync(folder, { recursive: true }));

test.each([
  { messages: 3, bytes: 1e6 },
  { messages: 100, bytes: 3500 },
])('keeps the newest messages within %j, and notes that it dropped some', (limits) => {
  const spool = new Spool(folder, limits);
  for (let time = 1; time <= 6; time++) {
    expect(spool.overflowedAt() !== undefined).toBe(time > 4);
    spool.add({ vendor: 'a', time, hasContent: true, body: 'ü'.repeat(500) });
  }
  expect(spool.waiting().map((name) => spool.read(name).time)).toEqual([4, 5, 6]);
});

test('gives the lock to one process, and takes it from one that died', () => {
  const spool = new Spool(folder);
  expect([spool.lock(), spool.lock()]).toEqual([true, false]);
  utimesSync(join(folder, 'lock'), 1, 1);
  expect(spool.lock()).toBe(true);
});
