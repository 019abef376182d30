import type { StatusReply } from '../../schema/api';
import { VERSION } from '../package';
import type { Database } from '../store/database';
import { countUnread, readDiskBytes, readLastHeard } from '../store/record-reads';
import type { Batch } from '../pipeline/batch';

const FRESH_MS = 10_000;
/** The status must answer when the store does not. */
const WAIT_MS = 1500;

/** A figure from the store, read again only when it is old: clients poll the status. */
class Remembered<Value> {
  private readAt = -Infinity;
  private reading: Promise<void> = Promise.resolve();

  constructor(
    private value: Value,
    private readonly read: () => Promise<Value>,
  ) {}

  expire(): void {
    this.readAt = -Infinity;
  }

  async get(): Promise<Value> {
    if (performance.now() - this.readAt > FRESH_MS) {
      this.readAt = performance.now();
      this.reading = new Promise((done) => {
        setTimeout(done, WAIT_MS).unref();
        this.read()
          .then(
            (value) => void (this.value = value),
            () => {},
          )
          .finally(done);
      });
    }
    await this.reading;
    return this.value;
  }
}

export type QueueState = Pick<StatusReply, 'pending' | 'storeError' | 'failedSessions'> & { queueBytes: number };

export class StatusBoard {
  private readonly heard: Record<string, number> = {};
  private readonly stored;

  constructor(
    db: Database,
    private readonly queue: () => QueueState | Promise<QueueState>,
  ) {
    this.stored = {
      unread: new Remembered([], () => countUnread(db)),
      lastHeard: new Remembered({}, () => readLastHeard(db)),
      bytes: new Remembered(0, () => readDiskBytes(db)),
    };
  }

  noteStored(batches: readonly Batch[]): void {
    for (const { heard, hasUnread } of batches) {
      for (const [vendor, at] of heard) this.heard[vendor] = Math.max(at, this.heard[vendor] ?? 0);
      if (hasUnread) this.stored.unread.expire();
    }
  }

  /** After a change that did not come through ingest. */
  expire(): void {
    for (const figure of Object.values(this.stored)) figure.expire();
  }

  async reply(): Promise<StatusReply> {
    const { queueBytes, ...queue } = await this.queue();
    const [unread, stored, storeBytes] = await Promise.all([
      this.stored.unread.get(),
      this.stored.lastHeard.get(),
      this.stored.bytes.get(),
    ]);
    const lastHeard: Record<string, number> = { ...stored };
    for (const [vendor, at] of Object.entries(this.heard)) lastHeard[vendor] = Math.max(at, lastHeard[vendor] ?? 0);
    return { ...queue, version: VERSION, lastHeard, unread, disk: { storeBytes, queueBytes } };
  }
}
