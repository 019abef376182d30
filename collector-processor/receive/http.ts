import type { IncomingMessage, ServerResponse } from 'node:http';
import { adapterById, ADAPTERS } from '../vendors/registry';
import { readBody } from './body';
import { encodeReply, SIGNALS, type Encoding, type Signal } from './otlp';
import { messageType } from './otlp-proto';
import type { Receiver } from './receiver';
import { asRefusal, Refusal } from './refusal';

const CONTENT_TYPES = { json: 'application/json', protobuf: 'application/x-protobuf' };

function encodingOf(request: IncomingMessage): Encoding | undefined {
  const type = request.headers['content-type']?.split(';', 1)[0]?.trim().toLowerCase();
  if (type === CONTENT_TYPES.json) return 'json';
  return type === CONTENT_TYPES.protobuf || type === 'application/protobuf' ? 'protobuf' : undefined;
}

async function ingest(
  receiver: Receiver,
  request: IncomingMessage,
  path: string,
  encoding?: Encoding,
): Promise<Uint8Array | string> {
  const [, , kind = '', vendor = '', extra] = path.split('/');
  const isOtlp = Object.hasOwn(SIGNALS, kind) && !vendor;
  if (!isOtlp && ((kind !== 'hooks' && kind !== 'history') || extra))
    throw new Refusal(404, `There is nothing at ${path}.`);
  receiver.access.requireIngest(request.headers);
  if (request.method !== 'POST') throw new Refusal(405, `${path} takes POST.`);
  if (isOtlp && !encoding)
    throw new Refusal(415, `The content type must be ${Object.values(CONTENT_TYPES).join(' or ')}.`);
  if (!isOtlp && !adapterById(vendor)) {
    throw new Refusal(404, `"${vendor}" is not a vendor. These are: ${ADAPTERS.map(({ id }) => id).join(', ')}.`);
  }

  const read = (take: (bytes: number) => void): Promise<Buffer> => readBody(request, undefined, take);
  if (kind === 'hooks') {
    const { 'x-turntree-time': time, traceparent } = request.headers as Record<string, string | undefined>;
    await receiver.ingest({ kind, vendor, time, traceparent }, read);
    return '{}';
  }
  if (kind === 'history') {
    const { rejected, cause } = await receiver.ingest({ kind, vendor }, read);
    return JSON.stringify({ rejected, cause });
  }
  const otlp = { kind: kind as Signal, encoding: encoding! };
  return encodeReply(otlp.kind, otlp.encoding, await receiver.ingest(otlp, read));
}

/** Answers a request under /v1/. As OTLP asks, a failure comes in the request's own encoding. */
export async function handleIngest(
  receiver: Receiver,
  request: IncomingMessage,
  response: ServerResponse,
  path: string,
): Promise<void> {
  const encoding = encodingOf(request);
  const headers: Record<string, string | number> = { 'content-type': CONTENT_TYPES[encoding ?? 'json'] };
  let [status, body]: [number, Uint8Array | string] = [200, ''];
  try {
    body = await ingest(receiver, request, path, encoding);
  } catch (error) {
    const { message, status: refused } = asRefusal(error);
    status = refused;
    body = encoding === 'protobuf' ? messageType('Failure').encode({ message }).finish() : JSON.stringify({ message });
    if (status === 429 || status === 503) headers['retry-after'] = 1;
  }
  headers['content-length'] = Buffer.byteLength(body);
  response.writeHead(status, headers).end(body);
}
