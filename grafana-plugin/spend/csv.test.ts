import fc from 'fast-check';
import { parse } from 'papaparse';
import { seriesCsv, tableCsv } from './csv';

const row = (key, cost, marks = {}) => ({
  keys: [key],
  values: { cost },
  costEstimated: false,
  costPartial: false,
  partial: false,
  ...marks,
});
const read = (csv) => parse(csv, { skipEmptyLines: true, delimiter: ',', newline: '\r\n' }).data;

test('gives exact numbers, an empty cell for an unknown one, and the marks', () => {
  const rows = [row('zoë', 0.123456789, { costEstimated: true }), row(null, null, { partial: true })];
  const csv = tableCsv(rows, ['user'], ['cost']);
  expect(csv[0]).toBe('\uFEFF');
  expect(read(csv)).toEqual([
    ['User', 'Cost (USD)', 'Estimated', 'Partial'],
    ['zoë', '0.123456789', 'true', 'false'],
    ['(none)', '', 'false', 'true'],
  ]);
});

test('any name stays one cell, which no spreadsheet takes for a formula', () => {
  const name = fc.string({ unit: fc.constantFrom(...'=+-@＝ \t\r\n",;a1'), minLength: 1 });
  fc.assert(
    fc.property(name, (text) => {
      const [, [cell, ...rest], ...more] = read(tableCsv([row(text, 1)], ['branch'], ['cost']));
      expect([text, `'${text}`]).toContain(cell);
      expect(cell.trimStart()).not.toMatch(/^[=+\-@＝]/);
      expect([rest, more]).toEqual([['1', 'false', 'false'], []]);
    }),
    { seed: 1 },
  );
});

test('a series has a line for each interval and group', () => {
  const reply = { step: 1000, times: [0, 1000], series: [row('a', [1, 0]), { ...row('', [null, 2]), keys: null }] };
  expect(read(seriesCsv(reply, ['model'], ['cost'])).map((line) => line.slice(0, 3))).toEqual([
    ['Start', 'Model', 'Cost (USD)'],
    ['1970-01-01T00:00:00.000Z', 'a', '1'],
    ['1970-01-01T00:00:00.000Z', '(all others)', ''],
    ['1970-01-01T00:00:01.000Z', 'a', '0'],
    ['1970-01-01T00:00:01.000Z', '(all others)', '2'],
  ]);
});
