import { textRef } from '../../record/text';
import { contextOf } from './context';

// A million tokens of this model cost $3 as input, $3.75 to cache, $0.30 from the cache and $15 as output.
const MODEL = 'claude-sonnet-4-5';
const START = Date.UTC(2026, 0, 1);

function call(at, cacheRead, cacheWrite, model = MODEL) {
  const costUsd = (cacheRead * 0.3 + cacheWrite * 3.75 + 100 * 15) / 1e6;
  return {
    id: `call ${at}`,
    start: START + at,
    model,
    costUsd,
    tokens: { input: 0, output: 100, cacheRead, cacheWrite },
  };
}
const tool = (id, at, length?) => ({ id, start: START + at, result: length ? textRef('x'.repeat(length)) : null });
const growthOf = (llms, tools) => contextOf({ agent: { id: 'a' }, llms, tools }).growth;

test('growth is divided by length, written once, and then read from the cache', () => {
  const llms = [call(0, 0, 1000), call(10, 1000, 4100), call(20, 5100, 100), call(30, 5200, 100)];
  expect(growthOf(llms, [tool('small', 1, 4000), tool('large', 2, 12_000), tool('unread', 31, 9000)])).toEqual([
    { spanId: 'large', tokens: 3000, calls: 3, costUsd: expect.closeTo((3000 * (3.75 + 2 * 0.3)) / 1e6, 8) },
    { spanId: 'small', tokens: 1000, calls: 3, costUsd: expect.closeTo((1000 * (3.75 + 2 * 0.3)) / 1e6, 8) },
  ]);
});

test('a result is paid again after a cache miss, and no longer after compaction', () => {
  const llms = [call(0, 0, 1000), call(10, 1000, 2100), call(20, 0, 3200), call(30, 0, 500), call(40, 500, 9000)];
  expect(growthOf(llms, [tool('a', 1, 8000)])).toEqual([
    { spanId: 'a', tokens: 2000, calls: 2, costUsd: expect.closeTo((2000 * 2 * 3.75) / 1e6, 8) },
  ]);
});

test('a short result is not blamed for a large growth, and an unknown model gives no cost', () => {
  const llms = [call(0, 0, 1000, 'unknown'), call(10, 1000, 5100, 'unknown')];
  expect(growthOf(llms, [tool('short', 1, 20), tool('not exported', 2)])).toEqual([
    { spanId: 'not exported', tokens: 4990, calls: 1, costUsd: null },
    { spanId: 'short', tokens: 10, calls: 1, costUsd: null },
  ]);
});
