import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../package';
import type { Bundle, DecodedBundle } from './decode';
import { movable } from './movable';
import { Refusal } from './refusal';

/** One core is left to the main thread, which could not keep up with more than these. */
const MAX_THREADS = Math.max(1, Math.min(3, availableParallelism() - 1));

class Decoder {
  /** In the order in which the thread answers. */
  readonly waiting: { resolve(decoded: DecodedBundle): void; reject(error: Error): void }[] = [];
  private readonly worker: Worker;

  constructor(masks: readonly RegExp[], onEnd: () => void) {
    this.worker = new Worker(packagePath('dist', 'decoder-thread.js'), { workerData: masks });
    this.worker.on('message', (decoded: DecodedBundle) => {
      // Only the bytes of a Buffer cross between threads.
      for (const batch of decoded.batches)
        batch.rows = Buffer.from(batch.rows.buffer, batch.rows.byteOffset, batch.rows.length);
      this.waiting.shift()!.resolve(decoded);
    });
    this.worker.on('error', (error) => console.error('A decoding thread has failed.', error));
    this.worker.on('exit', () => {
      onEnd();
      for (const { reject } of this.waiting) reject(new Refusal(503, 'Decoding was interrupted.'));
    });
    this.worker.unref();
  }

  decode(bundle: Bundle): Promise<DecodedBundle> {
    this.worker.postMessage(bundle, movable([bundle.bodies]));
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }
}

/** Threads that parse and mask, so that a large request holds up neither assembly nor readers. */
export class Decoders {
  private readonly running = new Set<Decoder>();

  /** `masks` are the user's own secret patterns. */
  constructor(private readonly masks: readonly RegExp[]) {
    this.start();
  }

  decode(bundle: Bundle): Promise<DecodedBundle> {
    const [leastBusy] = [...this.running].sort((a, b) => a.waiting.length - b.waiting.length);
    const needsAnother = !leastBusy || (leastBusy.waiting.length > 1 && this.running.size < MAX_THREADS);
    return (needsAnother ? this.start() : leastBusy).decode(bundle);
  }

  private start(): Decoder {
    const decoder: Decoder = new Decoder(this.masks, () => this.running.delete(decoder));
    this.running.add(decoder);
    return decoder;
  }
}
