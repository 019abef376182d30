import { readFileSync } from 'node:fs';
import { packagePath } from '../package';
import type { Assembler } from '../pipeline/assembler';
import type { Database } from '../store/database';
import { readUpkeepState, writeUpkeepState, type UpkeepState } from '../store/upkeep-state';
import { messageOf } from '../user-error';
import { markPurgedKeys, sweepPurged } from './purge';
import { rebuild } from './rebuild';
import { applyRetention, type Retention } from './retention';

/** On a server, another collector may ask for work. */
const POLL_MS = { embedded: 60_000, server: 2000 };
const RETRY_MS = 10_000;
/** Deleting rewrites parts, so it is not done often. */
const RETENTION_EVERY_MS = 3_600_000;

export interface UpkeepParts {
  db: Database;
  /** Absent on a collector that only receives, or that is waiting to become the assembler. */
  assembler(): Assembler | undefined;
  /** Resolves when all that was acknowledged so far is in the store. */
  settled(): Promise<void>;
  /** Called after rows were deleted or rebuilt, so that caches can be dropped. */
  changed(): void;
}

/** Does the upkeep that is due, one step at a time, on the collector that assembles. */
export class UpkeepWorker {
  /** A hash of the code and prices that assembly depends on, made by the build. */
  private readonly assemblyId = readFileSync(packagePath('dist', 'assembly-id.txt'), 'utf8');
  private rebuilding?: { wanted: string; steps: AsyncGenerator<number> };
  private assembler?: Assembler;
  private lastRetention = -Infinity;
  private lastSeen = '';
  private stopped = false;
  private woken = false;
  private endWait = (): void => {};
  private readonly running: Promise<void>;

  constructor(
    private readonly parts: UpkeepParts,
    private readonly retention: Retention,
  ) {
    this.running = this.run();
  }

  wake(): void {
    this.woken = true;
    this.endWait();
  }

  /** What is left is taken up at the next start. */
  stop(): Promise<void> {
    this.stopped = true;
    this.wake();
    return this.running;
  }

  private async run(): Promise<void> {
    const { db } = this.parts;
    while (!this.stopped) {
      let waitMs = POLL_MS[db.kind];
      this.woken = false;
      try {
        if (await this.step()) continue;
      } catch (error) {
        [this.rebuilding, waitMs] = [undefined, RETRY_MS];
        await writeUpkeepState(db, { error: messageOf(error) }).then(
          () => console.error(`Upkeep failed: ${messageOf(error)}`),
          () => {},
        );
      }
      if (this.woken) continue;
      await new Promise<void>((resolve) => {
        this.endWait = resolve;
        setTimeout(resolve, waitMs).unref();
      });
    }
  }

  /** False if nothing was due. */
  private async step(): Promise<boolean> {
    const { db, changed } = this.parts;
    const state = await readUpkeepState(db);
    const seen = `${state.purgeDone} ${state.rebuildDone}`;
    if (seen !== this.lastSeen) changed();
    this.lastSeen = seen;

    const assembler = this.parts.assembler();
    if (assembler !== this.assembler)
      [this.assembler, this.rebuilding] = [assembler?.on('purged', () => this.wake()), undefined];
    if (!assembler) return false;

    if (state.purgeWanted !== state.purgeDone) {
      await markPurgedKeys(db, assembler);
      // A sweep rewrites parts, so it waits until no more tombstones follow.
      if ((await readUpkeepState(db)).purgeWanted !== state.purgeWanted) return true;
      await sweepPurged(db, assembler);
      changed();
      await writeUpkeepState(db, { purgeDone: state.purgeWanted });
    } else if (state.rebuildWanted !== state.rebuildDone || state.assembledBy !== this.assemblyId) {
      await writeUpkeepState(db, await this.rebuildFurther(assembler, state.rebuildWanted));
    } else if (
      (this.retention.retention ?? this.retention.textRetention) &&
      performance.now() - this.lastRetention > RETENTION_EVERY_MS
    ) {
      await this.parts.settled();
      await assembler.aside(() => applyRetention(db, this.retention)).finally(changed);
      this.lastRetention = performance.now();
    } else {
      return false;
    }
    return true;
  }

  private async rebuildFurther(assembler: Assembler, wanted: string): Promise<Partial<UpkeepState>> {
    if (this.rebuilding?.wanted !== wanted) this.rebuilding = { wanted, steps: rebuild(this.parts.db, assembler) };
    const step = await this.rebuilding.steps.next();
    if (!step.done) return { rebuildProgress: String(step.value) };
    this.rebuilding = undefined;
    this.parts.changed();
    return { rebuildDone: wanted, rebuildProgress: '', assembledBy: this.assemblyId };
  }
}
