import fc from 'fast-check';
import { Readable } from 'node:stream';
import { MAX_BODY_BYTES } from '../record/limits';
import { readJsonLines } from './json-lines';

async function read(chunks: Iterable<Uint8Array>) {
  const [rows, damage]: [object[], string[]] = [[], []];
  for await (const batch of readJsonLines(Readable.from(chunks), (message) => damage.push(message)))
    rows.push(...batch);
  return { rows, damage };
}

test('rows do not depend on chunk borders, line endings, blank lines or a byte-order mark', async () => {
  const texts = fc.array(fc.string({ unit: 'grapheme' }));
  const property = fc.asyncProperty(
    texts,
    fc.constantFrom('\n', '\r\n', '\n\n'),
    fc.constantFrom('', '\uFEFF'),
    fc.integer({ min: 1, max: 40 }),
    async (values, newline, mark, size) => {
      const rows = values.map((text) => ({ text }));
      const bytes = Buffer.from(mark + rows.map((row) => JSON.stringify(row)).join(newline));
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
        bytes.subarray(i * size, (i + 1) * size),
      );
      expect(await read(chunks)).toEqual({ rows, damage: [] });
    },
  );
  await fc.assert(property, { seed: 1 });
});

test('a damaged or overlong line is reported by its number, and costs no other', async () => {
  const overlong = Array(MAX_BODY_BYTES / 2 ** 20 + 1).fill(Buffer.alloc(2 ** 20, 'x'));
  expect(await read([Buffer.from('{"a":1}\n{"b":\n[]\n'), ...overlong, Buffer.from('\n{"c":3}')])).toEqual({
    rows: [{ a: 1 }, { c: 3 }],
    damage: [
      'line 2 is not a JSON object in UTF-8',
      'line 3 is not a JSON object in UTF-8',
      'line 4 is longer than 64 MiB',
    ],
  });
});
