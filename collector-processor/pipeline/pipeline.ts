import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../user-error';
import type { Batch } from './batch';
import type { Destination } from './destination';
import type { Journal, Segment } from './journal';

/** A round starts when nothing has arrived for a moment, or when the first record has waited long enough. */
const QUIET_MS = 10;
const MAX_WAIT_MS = 150;
const SLOW_ROUND_MS = 200;
/** Agents at work do not send this much between two rounds. A backfill does, and is better served by fewer rounds. */
const FLOOD_BYTES = 2 << 20;
const FLOOD_QUIET_MS = 80;
const MAX_FLOOD_WAIT_MS = 1500;
const RETRY_MS = 1000;
const DRAIN_MS = 10_000;
const HOLD_MS = 1000;
/** An import can wait, and a live turn should not stand behind it. This much keeps the store busy. */
const MAX_BACKLOG_FOR_HISTORY = 8 << 20;
const MAX_HISTORY_WAIT_MS = 10_000;

/** The sender should try again later. */
export class Overloaded extends Error {}

/** Acknowledges batches once they are in the journal, and hands them on to the store, in order, until it takes them. */
export class Pipeline {
  /** Why the last round failed, if it did. */
  storeError: string | null = null;
  private draining?: Promise<void>;
  private lastArrival = 0;
  private stopAt = Infinity;
  private roundStart = Infinity;
  private restUntil = 0;

  constructor(
    private readonly journal: Journal,
    private readonly destination: Pick<Destination, 'store' | 'isShared'>,
    private readonly maxQueueBytes: number,
  ) {
    this.wake();
  }

  get pending(): number {
    return this.journal.count;
  }

  get queueBytes(): number {
    return this.journal.bytes;
  }

  async accept(batch: Batch): Promise<void> {
    if (!batch.count) return;
    // Imported history is all that does not count as hearing from a vendor.
    if (!batch.heard.size) await this.roomForHistory();
    if (this.stopAt < Infinity) throw new Overloaded('The collector is stopping.');
    if (this.journal.bytes >= this.maxQueueBytes) {
      throw new Overloaded(
        `The queue is full${this.storeError ? `, and the store cannot be written: ${this.storeError}` : '.'}`,
      );
    }
    let segment: Segment;
    try {
      segment = await this.journal.append(batch);
    } catch (cause) {
      throw new Overloaded(`The data folder cannot be written: ${messageOf(cause)}`, { cause });
    } finally {
      this.lastArrival = performance.now();
      this.wake();
    }
    if (this.destination.isShared) await this.holdWhile(() => this.journal.holds(segment));
    if (this.journal.isBehind) await this.holdWhile(() => this.journal.isBehind);
  }

  /** Resolves when all that was acknowledged before the call is stored. */
  async settled(): Promise<void> {
    const last = this.journal.newest;
    while (last && this.journal.holds(last)) {
      if (this.storeError) throw new Error(this.storeError);
      await sleep(QUIET_MS);
    }
  }

  /** Stores what it can in a few seconds. The rest stays in the journal for the next start. */
  async stop(): Promise<void> {
    this.stopAt = performance.now() + DRAIN_MS;
    await this.journal.close();
    await this.draining;
  }

  private async roomForHistory(): Promise<void> {
    const deadline = performance.now() + MAX_HISTORY_WAIT_MS;
    while (this.journal.bytes > MAX_BACKLOG_FOR_HISTORY && this.stopAt === Infinity) {
      if (performance.now() > deadline) throw new Overloaded(this.storeError ?? 'It is storing what came earlier.');
      await sleep(QUIET_MS);
    }
  }

  /**
   * Delays an acknowledgement, unless the store is slow or down: until other collectors can count it as pending, or to
   * pace senders that are faster than the store.
   */
  private async holdWhile(isEarly: () => boolean): Promise<void> {
    const arrival = performance.now();
    while (isEarly() && !this.storeError) {
      if (performance.now() > Math.min(arrival, this.roundStart) + HOLD_MS) return;
      await sleep(QUIET_MS / 2);
    }
  }

  private wake(): void {
    this.draining ??= this.drain().finally(() => {
      this.draining = undefined;
      if (this.journal.count && this.stopAt === Infinity) this.wake();
    });
  }

  private async drain(): Promise<void> {
    while (performance.now() < this.stopAt) {
      await this.gather();
      const segment = await this.journal.oldest();
      if (!segment) return;
      this.roundStart = performance.now();
      try {
        await this.destination.store(await this.journal.read(segment));
        await this.journal.remove(segment);
        this.storeError = null;
        // A huge session makes every round slow. A rest leaves time to receive.
        const now = performance.now();
        this.restUntil = now + 2 * (now - this.roundStart - SLOW_ROUND_MS);
        this.roundStart = Infinity;
      } catch (error) {
        if (this.storeError === null)
          console.error(`The store cannot be written; records wait on disk. ${messageOf(error)}`);
        this.storeError = messageOf(error);
        if (this.stopAt < Infinity) return;
        await sleep(RETRY_MS);
      }
    }
  }

  /** Each round has a fixed cost and assembles its sessions anew, so a burst is better taken as one. */
  private async gather(): Promise<void> {
    const start = this.journal.newest?.opened ?? performance.now();
    while (!this.journal.hasClosedSegment) {
      const [waitMs, quietMs] =
        this.journal.bytes > FLOOD_BYTES ? [MAX_FLOOD_WAIT_MS, FLOOD_QUIET_MS] : [MAX_WAIT_MS, QUIET_MS];
      const deadline = Math.max(start + waitMs, this.restUntil);
      if (performance.now() >= Math.min(deadline, this.lastArrival + quietMs)) return;
      await sleep(QUIET_MS);
    }
  }
}
