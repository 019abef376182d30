import fc from 'fast-check';
import { formatCost, formatDuration, formatTokens } from './format';

test.each([
  [0, '0ms'],
  [0.2, '<1ms'],
  [999.4, '999ms'],
  [999.6, '1.0s'],
  [59_949, '59.9s'],
  [59_960, '1m 00s'],
  [185_000, '3m 05s'],
  [3_599_600, '1h 00m'],
  [7_800_000, '2h 10m'],
])('%d ms reads %s', (ms, text) => expect(formatDuration(ms)).toBe(text));

test.each([
  [9999, '9,999'],
  [12_345, '12.3K'],
  [999_999, '1M'],
])('%d tokens read %s', (count, text) => expect(formatTokens(count)).toBe(text));

test.each([
  [0, '$0.00'],
  [0.000012, '$0.000012'],
  [0.04213, '$0.0421'],
  [0.5, '$0.5000'],
  [1234.567, '$1,234.57'],
])('%d dollars read %s', (usd, text) => expect(formatCost(usd)).toBe(text));

test('a cost or a duration above zero never reads as zero', () => {
  const amounts = fc.double({ min: 1e-9, max: 1e9, noNaN: true });
  fc.assert(
    fc.property(amounts, (amount) => /[1-9]/.test(formatCost(amount)) && /[1-9]/.test(formatDuration(amount))),
    { seed: 1 },
  );
});
