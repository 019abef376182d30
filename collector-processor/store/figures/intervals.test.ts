import fc from 'fast-check';
import { MAX_POINTS } from '../../../schema/figures';
import { intervalsOf } from './intervals';

const DAY = 86_400_000;
const starts = (from, to, step, zone) =>
  intervalsOf(Date.parse(from), Date.parse(to), step, zone).times.map((time) =>
    new Date(time).toISOString().slice(0, 16),
  );

test('days begin at local midnight on both sides of a change of the clocks', () => {
  expect(starts('2026-03-28T10:00Z', '2026-03-30T10:00Z', DAY, 'Europe/Berlin')).toEqual([
    '2026-03-27T23:00',
    '2026-03-28T23:00',
    '2026-03-29T22:00',
  ]);
});

test('a day that has no midnight begins when the clocks jump', () => {
  expect(starts('2026-09-05T12:00Z', '2026-09-07T12:00Z', DAY, 'America/Santiago')).toEqual([
    '2026-09-05T04:00',
    '2026-09-06T04:00',
    '2026-09-07T03:00',
  ]);
});

test('hours follow a zone that is half an hour off', () => {
  expect(starts('2026-01-01T00:00Z', '2026-01-01T01:00Z', 3_000_000, 'Asia/Kolkata')).toEqual([
    '2025-12-31T23:30',
    '2026-01-01T00:30',
  ]);
});

test('weeks begin on a Monday', () => {
  expect(starts('2026-01-07T00:00Z', '2026-01-13T00:00Z', 7 * DAY, 'UTC')).toEqual([
    '2026-01-05T00:00',
    '2026-01-12T00:00',
  ]);
});

test('any range is covered by a bounded number of rising intervals', () => {
  const zone = fc.constantFrom('UTC', 'America/Santiago', 'Australia/Lord_Howe', 'Pacific/Apia');
  const range = [
    fc.integer({ min: 0, max: 2e12 }),
    fc.oneof(fc.nat(1e6), fc.nat(1e9), fc.integer({ min: 0, max: 1e12 })),
  ];
  fc.assert(
    fc.property(...range, fc.nat(3 * DAY), zone, (from, length, least, timeZone) => {
      const { step, times } = intervalsOf(from, from + length, least, timeZone);
      expect(step).toBeGreaterThanOrEqual(least);
      expect(times.length).toBeLessThanOrEqual(MAX_POINTS);
      expect(times[0]).toBeLessThanOrEqual(from);
      expect(times.slice(1).every((time, i) => time > times[i] && time < from + length)).toBe(true);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a day that a zone skipped gives no interval', () => {
  const times = starts('2011-12-28T12:00Z', '2011-12-31T12:00Z', DAY, 'Pacific/Apia');
  expect(new Set(times).size).toBe(times.length);
});
