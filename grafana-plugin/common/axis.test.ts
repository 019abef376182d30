import { ticksUpTo } from './axis';

test.each([
  [0.27, 0, [0, 0.1, 0.2, 0.3]],
  [8000, 1, [0, 2000, 4000, 6000, 8000]],
  [2, 1, [0, 1, 2]],
  [0, 0, [0, 1]],
])('the ticks up to %d are round', (max, least, ticks) => {
  expect(ticksUpTo(max, least)).toEqual(ticks);
});
