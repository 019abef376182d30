import { startCollector, VIEWER_TOKEN, type Collector } from './collector';
import { startGrafanaLookAlike } from './grafana-look-alike';
import { loadRecording } from './recordings';

/** Gives a test file a collector that holds these recordings, behind the stand-in for Grafana. */
export function useRecordedGrafana(...names: string[]) {
  const recordings = names.map(loadRecording);
  const stack = {
    recordings,
    /** Every agent run, as the recordings' own accounts give it. */
    agents: recordings.flatMap(({ truth }) =>
      truth.sessions.flatMap(({ turns }) => turns.flatMap(({ agents }) => agents)),
    ),
    collector: undefined as Collector,
    grafana: undefined as Awaited<ReturnType<typeof startGrafanaLookAlike>>,
  };
  beforeAll(async () => {
    stack.collector = await startCollector();
    stack.grafana = await startGrafanaLookAlike({ url: stack.collector.url, viewerToken: VIEWER_TOKEN });
    await stack.collector.ingest(recordings.flatMap(({ requests }) => requests));
  });
  afterAll(() => Promise.all([stack.grafana?.stop(), stack.collector?.stop()]));
  return stack;
}
