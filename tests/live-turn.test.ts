import { join } from 'node:path';
import { removeFolder, scratchFolder, startCollector } from './support/collector';
import { loadRecording } from './support/recordings';

test('a turn that was opened at every step reads the same as after a restart, in a folder of any name', async () => {
  const home = scratchFolder();
  const options = { home, dataDir: join(home, `it's {a,b} *::x=1 é`) };
  const { requests } = loadRecording('claude-code/07');
  const openAll = async (collector) =>
    Promise.all((await collector.get('turns?from=0')).turns.map(({ id }) => collector.get(`turns/${id}`)));

  let collector = await startCollector(options);
  try {
    // Backwards, so that later records move and retract spans.
    let watched = [];
    for (const request of requests.toReversed()) {
      await collector.ingest([request]);
      watched = await openAll(collector);
    }
    await collector.stop();
    collector = await startCollector(options);
    expect(watched[0].spans.length).toBeGreaterThan(10);
    expect(watched).toEqual(await openAll(collector));
  } finally {
    await collector.stop();
    removeFolder(home);
  }
});
