import type { Collector } from './collector';
import { seeded } from './generated';
import type { Request } from './recordings';

/**
 * Sends requests in random order, and kills the collector at random moments with many under way.
 * Only those that were not acknowledged are sent again. Returns the last collector, settled.
 */
export async function sendWhileKilling(start: () => Promise<Collector>, requests: Request[], { kills, seed }) {
  const random = seeded(seed);
  const left = requests
    .map((request) => ({ request, at: random.next() }))
    .sort((a, b) => a.at - b.at)
    .map(({ request }) => request);
  for (let toGo = kills; toGo > 0; toGo--) {
    const collector = await start();
    let allowance = Math.ceil((left.length / (toGo + 1)) * (0.5 + random.next()));
    let killed: Promise<unknown> | undefined;
    const sender = async () => {
      while (!killed && left.length) {
        const request = left.pop();
        await collector.send(request).catch(() => left.push(request));
        if (--allowance === 0) killed = collector.stop('SIGKILL');
      }
    };
    await Promise.all(Array.from({ length: 16 }, sender));
    await (killed ?? collector.stop('SIGKILL'));
  }
  const collector = await start();
  await collector.ingest(left, 16);
  return collector;
}
