import type { Database } from '../store/database';
import { liveClaims, writeClaim } from '../store/leases';
import { Loop } from './loop';

const LEASE_SECONDS = 30;
/** A holder stops writing this far into its claim, so that what it has sent arrives before anyone takes over. */
const TRUSTED_SHARE = 0.8;
const RENEWALS_PER_LEASE = 6;

/**
 * Makes one collector of several the assembler; two would overwrite each other's sums. ClickHouse has no
 * compare-and-swap, so each writes its claim first and then looks for others: of two at once, at least one sees the other.
 */
export class Lease {
  private terms = 0;
  private trustedUntil = 0;
  private readonly loop = new Loop('The right to assemble cannot be renewed.', () => this.renew());

  /** A collector that restarts under the same `holder` takes its own lease back at once. */
  constructor(
    private readonly db: Database,
    private readonly holder: string,
    private readonly report: () => string,
    private readonly seconds = LEASE_SECONDS,
  ) {}

  /** Which time it is held for, if it is. Between two terms, another collector may have held it. */
  get term(): number | undefined {
    return this.held ? this.terms : undefined;
  }

  /** The store, refusing every insert after the present term. */
  fenced(): Database {
    const { term } = this;
    const insert: Database['insert'] = async (...args) => {
      if (!term || this.term !== term) throw new Error('The right to assemble ran out, so this work is done again.');
      await this.db.insert(...args);
    };
    return { ...this.db, insert };
  }

  /** Lets another collector take over at once. If the server does not answer, the claim runs out by itself. */
  async release(): Promise<void> {
    await this.loop.stop();
    if (!this.held) return;
    this.trustedUntil = 0;
    await this.claim(0).catch(() => {});
  }

  private get held(): boolean {
    return performance.now() < this.trustedUntil;
  }

  private async renew(): Promise<number> {
    const restMs = (this.seconds * 1000) / RENEWALS_PER_LEASE;
    // At random, so that two who stood back for each other do not meet again.
    const standByMs = (Math.random() * restMs) / 2;
    if (!this.held && (await this.hasRival())) return standByMs;

    const started = performance.now();
    await this.claim(this.seconds);
    if (!this.held) {
      if (await this.hasRival()) return this.claim(0).then(() => standByMs);
      this.terms++;
    }
    this.trustedUntil = started + this.seconds * 1000 * TRUSTED_SHARE;
    return restMs;
  }

  private claim(seconds: number): Promise<void> {
    return writeClaim(this.db, { holder: this.holder, report: this.report() }, seconds);
  }

  private async hasRival(): Promise<boolean> {
    return (await liveClaims(this.db)).some(({ holder }) => holder !== this.holder);
  }
}
