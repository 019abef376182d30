import type { Batch } from '../pipeline/batch';
import { Overloaded } from '../pipeline/pipeline';
import { MAX_BODY_BYTES } from '../record/limits';
import type { Redactor } from '../redact/redactor';
import type { Access } from './access';
import { Refusal } from './refusal';

/** Bodies that are being read, decoded or written. Beyond this, senders are asked to wait. */
const MAX_BYTES_IN_FLIGHT = 2 * MAX_BODY_BYTES + 2 ** 20;

/** What the HTTP and gRPC endpoints share. */
export class Receiver {
  private bytesInFlight = 0;

  constructor(
    readonly access: Access,
    readonly redactor: Redactor,
    private readonly acceptBatch: (batch: Batch) => Promise<void>,
  ) {}

  /** Runs one request. It calls `take` for the memory that it needs, which is given back when it ends. */
  async admit<Result>(handle: (take: (bytes: number) => void) => Promise<Result>): Promise<Result> {
    let taken = 0;
    try {
      return await handle((bytes) => {
        if (this.bytesInFlight + bytes > MAX_BYTES_IN_FLIGHT) throw new Refusal(429, 'Too much is arriving at once.');
        this.bytesInFlight += bytes;
        taken += bytes;
      });
    } finally {
      this.bytesInFlight -= taken;
    }
  }

  /** Resolves once the records would survive a crash. */
  async accept(batch: Batch): Promise<void> {
    try {
      await this.acceptBatch(batch);
    } catch (error) {
      throw error instanceof Overloaded ? new Refusal(503, error.message) : error;
    }
  }
}
