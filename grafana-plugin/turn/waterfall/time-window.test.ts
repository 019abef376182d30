import { formatZoom, panned, parseZoom, scaled, tickLabel, ticksIn } from './time-window';

test.each(['', 'nonsense', '9-3', '5', '0-1e99'])('the zoom "%s" shows all the time', (zoom) => {
  expect(parseZoom(zoom, 100)).toEqual({ from: 0, to: 100 });
});

test('a window stays inside the turn', () => {
  expect(formatZoom(panned({ from: 60, to: 90 }, 1), 100)).toBe('70-100');
  expect(formatZoom(scaled({ from: 20, to: 80 }, 2), 100)).toBe('');
  expect(parseZoom('', 0)).toEqual({ from: 0, to: 1 });
});

test('ticks are round, and differ even deep in a long turn', () => {
  expect(ticksIn({ from: 0, to: 4200 }, 5).map(tickLabel)).toEqual(['0', '1s', '2s', '3s', '4s']);
  expect(ticksIn({ from: 3_661_001, to: 3_661_012 }, 3).map(tickLabel)).toEqual(['1h 1m 1.005s', '1h 1m 1.01s']);
});
