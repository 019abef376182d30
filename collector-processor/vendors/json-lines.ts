import type { JsonObject } from '../../schema/json';
import { asObject, parseEmbedded } from '../record/values';

/**
 * Parses JSON Lines from a stream of bytes, one batch for each chunk.
 * `wanted` sees each line before it is parsed, so that a reader can pass over large rows cheaply.
 */
export async function* readJsonLines(
  bytes: AsyncIterable<Uint8Array>,
  reportDamage: (message: string) => void,
  wanted: (line: string) => boolean = () => true,
): AsyncGenerator<JsonObject[]> {
  const decoder = new TextDecoder();
  let unfinished = '';
  let lineNumber = 0;

  const parse = (lines: string[]): JsonObject[] =>
    lines.flatMap((line) => {
      lineNumber++;
      if (!line.trim() || !wanted(line)) return [];
      const row = asObject(parseEmbedded(line));
      if (!row) reportDamage(`line ${lineNumber} is not a JSON object`);
      return row ? [row] : [];
    });

  for await (const chunk of bytes) {
    const lines = decoder.decode(chunk, { stream: true }).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    yield parse(lines);
  }
  yield parse([unfinished + decoder.decode()]);
}
