import type { Batch } from '../pipeline/batch';
import { Overloaded } from '../pipeline/pipeline';
import { MAX_BODY_BYTES } from '../record/limits';
import type { Access } from './access';
import type { Envelope, Receipt } from './decode';
import type { Decoders } from './decoders';
import { Refusal } from './refusal';

/** Bodies that are being read, decoded or written. Beyond this, senders are asked to wait. */
const MAX_BYTES_IN_FLIGHT = 2 * MAX_BODY_BYTES + 2 ** 20;
/** Requests that come together are decoded together, up to this size. */
const BUNDLE_BYTES = 1 << 20;

interface Sender {
  resolve(receipt: Receipt): void;
  reject(error: unknown): void;
}

/** What the HTTP and gRPC endpoints share. */
export class Receiver {
  private bytesInFlight = 0;
  private next = { envelopes: [] as Envelope[], bodies: [] as Buffer[], senders: [] as Sender[], bytes: 0 };

  constructor(
    readonly access: Access,
    private readonly decoders: Pick<Decoders, 'decode'>,
    private readonly acceptBatch: (batch: Batch) => Promise<void>,
  ) {}

  /**
   * Resolves once a request's records would survive a crash. `read` gives its body, and calls `take` for the memory that
   * it needs, which is given back at the end.
   */
  async ingest(envelope: Envelope, read: (take: (bytes: number) => void) => Promise<Buffer>): Promise<Receipt> {
    let taken = 0;
    const take = (bytes: number): void => {
      if (this.bytesInFlight + bytes > MAX_BYTES_IN_FLIGHT) throw new Refusal(429, 'Too much is arriving at once.');
      this.bytesInFlight += bytes;
      taken += bytes;
    };
    try {
      return await this.enqueue(envelope, await read(take));
    } catch (error) {
      throw error instanceof Overloaded ? new Refusal(503, error.message) : error;
    } finally {
      this.bytesInFlight -= taken;
    }
  }

  private enqueue(envelope: Envelope, body: Buffer): Promise<Receipt> {
    const { next } = this;
    if (next.envelopes.push(envelope) === 1) setImmediate(() => this.next === next && this.flush());
    next.bodies.push(body);
    const receipt = new Promise<Receipt>((resolve, reject) => next.senders.push({ resolve, reject }));
    if ((next.bytes += body.length) > BUNDLE_BYTES) this.flush();
    return receipt;
  }

  private flush(): void {
    const { envelopes, bodies, senders } = this.next;
    this.next = { envelopes: [], bodies: [], senders: [], bytes: 0 };
    const bundle = { envelopes, sizes: bodies.map((body) => body.length), bodies: Buffer.concat(bodies.splice(0)) };
    this.decoders.decode(bundle).then(
      ({ batches, outcomes }) => {
        const accepted = batches.map(this.acceptBatch);
        outcomes.forEach((outcome, i) => {
          const { resolve, reject } = senders[i]!;
          if ('status' in outcome) reject(new Refusal(outcome.status, outcome.message));
          else accepted[outcome.batch]!.then(() => resolve(outcome), reject);
        });
        // The batch of live records may have no sender.
        accepted[0]!.catch(() => {});
      },
      (error: unknown) => senders.forEach(({ reject }) => reject(error)),
    );
  }
}
