// What a decoding thread does with the requests that it is handed.
import type { Batch } from '../pipeline/batch';
import { joinBatches } from '../pipeline/join-batches';
import type { Redactor } from '../redact/redactor';
import { decodeHistory, decodeHook } from './hooks';
import { decodeOtlp, type Decoded, type Encoding, type Signal } from './otlp';
import { asRefusal } from './refusal';

/** How to read a body. */
export type Envelope =
  | { kind: Signal; encoding: Encoding }
  | { kind: 'hooks'; vendor: string; time?: string; traceparent?: string }
  | { kind: 'history'; vendor: string };

export interface Bundle {
  envelopes: Envelope[];
  sizes: number[];
  /** The bodies, one after another. */
  bodies: Uint8Array;
}

/** The records that were left out of a request, and why the first was. */
export type Receipt = Omit<Decoded, 'batch'>;

export interface DecodedBundle {
  batches: Batch[];
  /** For each request, the index of the batch that holds its records, or why it is refused. */
  outcomes: ((Receipt & { batch: number }) | { status: number; message: string })[];
}

function decode(envelope: Envelope, body: Buffer, redactor: Redactor): Decoded {
  if (envelope.kind === 'hooks') return { batch: decodeHook(envelope.vendor, body, envelope, redactor), rejected: 0 };
  if (envelope.kind === 'history') return decodeHistory(envelope.vendor, body, redactor);
  return decodeOtlp(envelope.kind, envelope.encoding, body, redactor);
}

/** Live records go on as one batch. Probes and history are treated apart, so each stays its own. */
export function decodeBundle({ envelopes, sizes, bodies }: Bundle, redactor: Redactor): DecodedBundle {
  const [live, apart]: [Batch[], Batch[]] = [[], []];
  let end = bodies.byteOffset;
  const outcomes = envelopes.map((envelope, i) => {
    const body = Buffer.from(bodies.buffer, end, sizes[i]);
    end += body.length;
    try {
      const { batch, rejected, cause } = decode(envelope, body, redactor);
      if (envelope.kind === 'history' || batch.probe !== undefined)
        return { batch: apart.push(batch), rejected, cause };
      live.push(batch);
      return { batch: 0, rejected, cause };
    } catch (error) {
      const { status, message } = asRefusal(error);
      return { status, message };
    }
  });
  return { batches: [joinBatches(live), ...apart], outcomes };
}
