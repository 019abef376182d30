import { createReadStream } from 'node:fs';
import type { JsonObject } from '../../schema/json';
import { MAX_BODY_BYTES } from '../record/limits';
import { asObject, parseEmbedded } from '../record/values';

const NEWLINE = 0x0a;
const CHUNK_BYTES = 2 ** 18;

/** The lines that end in each chunk. A line past the limit is null, and is never held in memory. */
async function* splitLines(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<(string | null)[]> {
  let pieces: Buffer[] = [];
  let length = 0;
  const add = (piece: Buffer): void => {
    length += piece.length;
    if (length <= MAX_BODY_BYTES) pieces.push(piece);
  };
  const take = (): string | null => {
    const line = length > MAX_BODY_BYTES ? null : (pieces.length === 1 ? pieces[0]! : Buffer.concat(pieces)).toString();
    [pieces, length] = [[], 0];
    return line;
  };

  for await (const { buffer, byteOffset, byteLength } of bytes) {
    const chunk = Buffer.from(buffer, byteOffset, byteLength);
    const lines: (string | null)[] = [];
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      add(chunk.subarray(start, end));
      lines.push(take());
    }
    add(chunk.subarray(start));
    yield lines;
  }
  yield [take()];
}

/**
 * Parses JSON Lines from a stream of bytes, one batch for each chunk.
 * `wanted` sees each line before it is parsed, so that a reader can pass over large rows cheaply.
 */
export async function* readJsonLines(
  bytes: AsyncIterable<Uint8Array>,
  reportDamage: (message: string) => void,
  wanted: (line: string) => boolean = () => true,
): AsyncGenerator<JsonObject[]> {
  let lineNumber = 0;
  for await (const lines of splitLines(bytes)) {
    const rows: JsonObject[] = [];
    for (const untrimmed of lines) {
      lineNumber++;
      // This also takes off a byte-order mark and a carriage return.
      const line = untrimmed?.trim();
      if (line === undefined) reportDamage(`line ${lineNumber} is longer than ${MAX_BODY_BYTES / 2 ** 20} MiB`);
      if (!line || !wanted(line)) continue;
      const row = asObject(parseEmbedded(line));
      if (row) rows.push(row);
      else reportDamage(`line ${lineNumber} is not a JSON object in UTF-8`);
    }
    yield rows;
  }
}

export function readJsonLinesFile(
  path: string,
  reportDamage: (message: string) => void,
  wanted?: (line: string) => boolean,
): AsyncGenerator<JsonObject[]> {
  return readJsonLines(createReadStream(path, { highWaterMark: CHUNK_BYTES }), reportDamage, wanted);
}
