const ROUNDS = 11;

export function percentile(values: number[], share: number) {
  if (!values.length) throw new Error('Nothing was measured.');
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

export const median = (values: number[]) => percentile(values, 0.5);

export async function secondsFor(task: () => Promise<unknown>) {
  const start = performance.now();
  await task();
  return (performance.now() - start) / 1000;
}

/** `step` reports its own time. The first round finds the caches cold, so it is given apart. */
export async function firstAndMedian(step: (round: number) => Promise<number>, rounds = ROUNDS) {
  const [first, later] = [await step(0), []];
  while (later.length < rounds) later.push(await step(later.length + 1));
  return { first, median: median(later) };
}
