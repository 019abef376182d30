import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../store/database';
import { addToInbox, markDone, nextInInbox, readInbox, summariseInbox } from '../store/inbox';
import { liveClaims } from '../store/leases';
import { messageOf } from '../user-error';
import { Assembler } from './assembler';
import { emptyBatch, type Batch } from './batch';
import { parseBatches, serialiseBatches } from './batch-text';
import { failedSessionsOf, type Backlog, type Destination } from './destination';
import { Lease } from './lease';
import { Loop } from './loop';

const POLL_MS = 200;
/** The status must answer when the server does not. */
const STATUS_WAIT_MS = 1500;
const DRAIN_MS = 5000;
const NO_ASSEMBLER = 'No collector is assembling. Start one with --role assemble or --role all.';

/** A server's store. Every collector writes to its inbox, and the one that holds the lease assembles from there. */
export class SharedDestination implements Destination {
  readonly isShared = true;
  private readonly lease?: Lease;
  private readonly reader?: Loop;
  private own?: { term: number; assembler: Assembler };
  /** The entries of the round that is under way. */
  private round: string[] = [];
  private known = { records: 0, lastUnread: '' };

  /** Without a `holder`, the name to claim the lease under, this collector never assembles. */
  constructor(
    private readonly db: Database,
    private readonly onStored: (batches: readonly Batch[]) => void,
    holder?: string,
  ) {
    if (holder === undefined) return;
    this.lease = new Lease(db, holder, () => JSON.stringify(this.report()));
    this.reader = new Loop('The inbox cannot be assembled; records wait in it.', () => this.assembleNext());
  }

  async store(batches: Batch[]): Promise<void> {
    const records = batches.reduce((sum, batch) => sum + batch.count, 0);
    await addToInbox(this.db, Buffer.concat(serialiseBatches(batches)).toString(), records);
    this.onStored(batches);
    if (!this.reader?.error) this.reader?.wake();
  }

  /** A new one for each term of the lease, because someone else may have changed the store in between. */
  assembler(): Assembler | undefined {
    const term = this.lease?.term;
    if (term === undefined) return (this.own = undefined);
    if (this.own?.term !== term) this.own = { term, assembler: new Assembler(this.lease!.fenced()) };
    return this.own.assembler;
  }

  async backlog(): Promise<Backlog> {
    // An inbox that cannot be read is not known to be empty.
    const unknown = (storeError: string): Backlog => ({
      ...this.report(),
      pending: Math.max(1, this.known.records),
      storeError,
    });
    return Promise.race([
      this.readBacklog().catch((error: unknown) => unknown(messageOf(error))),
      sleep(STATUS_WAIT_MS, unknown('ClickHouse is slow to answer.'), { ref: false }),
    ]);
  }

  async settled(): Promise<void> {
    const { newest } = await summariseInbox(this.db);
    for (;;) {
      const { records, oldest } = await summariseInbox(this.db);
      if (!records || oldest > newest) return;
      const { storeError } = await this.readBacklog();
      if (storeError) throw new Error(storeError);
      await sleep(POLL_MS / 4);
    }
  }

  async stop(): Promise<void> {
    if (this.assembler()) await Promise.race([this.settled().catch(() => {}), sleep(DRAIN_MS, 0, { ref: false })]);
    await this.reader?.stop();
    await this.lease?.release();
  }

  /** What the assembling collector tells the others. */
  private report(): Omit<Backlog, 'pending'> {
    return { storeError: this.reader?.error ?? null, failedSessions: failedSessionsOf(this.own?.assembler) };
  }

  private async readBacklog(): Promise<Backlog> {
    const inbox = await summariseInbox(this.db);
    if (inbox.lastUnread !== this.known.lastUnread) this.onStored([{ ...emptyBatch(), hasUnread: true }]);
    this.known = inbox;
    if (this.assembler()) return { ...this.report(), pending: inbox.records };
    const [claim] = await liveClaims(this.db);
    const report = claim ? (JSON.parse(claim.report) as Backlog) : { storeError: NO_ASSEMBLER, failedSessions: [] };
    return { ...report, pending: inbox.records };
  }

  /** An entry is marked only once it is stored, so after a crash it is simply stored again. */
  private async assembleNext(): Promise<number> {
    const assembler = this.assembler();
    if (!assembler) return POLL_MS;
    // A failed round is repeated as it was, so that an insert of its that arrives late holds nothing that the repeat lacks.
    if (!this.round.length) this.round = await nextInInbox(this.db);
    if (!this.round.length) return POLL_MS;
    const batch = parseBatches(await readInbox(this.db, this.round));
    await assembler.store([batch]);
    this.onStored([batch]);
    await markDone(this.db, this.round, batch.hasUnread);
    this.round = [];
    return 0;
  }
}
