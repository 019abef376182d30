import { messageOf } from '../user-error';

const RETRY_MS = 1000;

/** Background work: runs a step again and again, one at a time. The step says how many milliseconds to rest. */
export class Loop {
  /** Why the last step failed, if it did. */
  error: string | null = null;
  private readonly running: Promise<void>;
  private stopped = false;
  private woken = false;
  private endRest?: () => void;

  /** `trouble` is logged with the first failure of each run of failures. */
  constructor(
    private readonly trouble: string,
    private readonly step: () => Promise<number>,
  ) {
    // The step's owner is still being constructed.
    this.running = Promise.resolve().then(() => this.run());
  }

  /** Cuts the present or the next rest short. */
  wake(): void {
    this.woken = true;
    this.endRest?.();
  }

  /** Resolves when the step that is under way has ended. */
  stop(): Promise<void> {
    this.stopped = true;
    this.wake();
    return this.running;
  }

  private async run(): Promise<void> {
    while (!this.stopped) {
      let restMs = RETRY_MS;
      this.woken = false;
      try {
        restMs = await this.step();
        this.error = null;
      } catch (error) {
        if (this.error === null && !this.stopped) console.error(`${this.trouble} ${messageOf(error)}`);
        this.error = messageOf(error);
      }
      if (!this.woken) await this.rest(restMs);
    }
  }

  private rest(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.endRest = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
