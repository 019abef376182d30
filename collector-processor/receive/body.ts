import type { IncomingMessage } from 'node:http';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { MAX_BODY_BYTES } from '../record/limits';
import { Refusal } from './refusal';

const unzip = promisify(gunzip);

function tooLarge(limit: number): Refusal {
  return new Refusal(413, `The body is larger than ${limit >= 2 ** 20 ? `${limit / 2 ** 20} MiB` : `${limit} bytes`}.`);
}

/** `take` is told of the bytes as they come, and may throw to refuse them. */
function collect(request: IncomingMessage, limit: number, take: (bytes: number) => void): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let chunks: Buffer[] | undefined = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      if (!chunks) return;
      try {
        if ((size += chunk.length) > limit) throw tooLarge(limit);
        take(chunk.length);
        chunks.push(chunk);
      } catch (error) {
        chunks = undefined;
        reject(error);
      }
    });
    request.on('end', () => resolve(chunks?.length === 1 ? chunks[0]! : Buffer.concat(chunks ?? [])));
    request.on('error', () => reject(new Refusal(400, 'The connection closed before the body ended.')));
  });
}

/** Bodies are unpacked one at a time, so that many small ones cannot swell at once. */
let unpacking: Promise<unknown> = Promise.resolve();

async function unpack(packed: Buffer, limit: number, take: (bytes: number) => void): Promise<Buffer> {
  const body = await unzip(packed, { maxOutputLength: limit, chunkSize: 128 << 10 }).catch(
    (error: NodeJS.ErrnoException) => {
      throw error.code === 'ERR_BUFFER_TOO_LARGE'
        ? tooLarge(limit)
        : new Refusal(400, `The body is not gzip: ${error.message}.`);
    },
  );
  take(body.length);
  return body;
}

/** A request's body, unpacked. */
export async function readBody(
  request: IncomingMessage,
  limit = MAX_BODY_BYTES,
  take: (bytes: number) => void = () => {},
): Promise<Buffer> {
  const encoding = request.headers['content-encoding']?.trim().toLowerCase() || 'identity';
  if (encoding !== 'identity' && encoding !== 'gzip')
    throw new Refusal(415, `The content encoding "${encoding}" is not supported. Use gzip or none.`);
  if (Number(request.headers['content-length']) > limit) throw tooLarge(limit);
  const body = await collect(request, limit, take);
  if (encoding === 'identity') return body;
  const unpacked = unpacking.then(() => unpack(body, limit, take));
  unpacking = unpacked.then(
    () => {},
    () => {},
  );
  return unpacked;
}
