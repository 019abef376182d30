import { withTranscript } from '../grafana-plugin/turn/model/transcript';
import { startCollector } from './support/collector';
import { loadRecordings } from './support/recordings';

test('where telemetry has all of a subagent, its transcript adds no row to the page', async () => {
  const collector = await startCollector();
  const added = [];
  let read = 0;
  try {
    for (const { name, requests, sessionId, writeHome } of loadRecordings()) {
      writeHome(collector.home);
      const atHome = (body) => String(body).replaceAll('/home/dev/.', `${collector.home}/.`);
      await collector.ingest(
        requests.map((sent) => (sent.path.includes('hooks') ? { ...sent, body: atHome(sent.body) } : sent)),
      );
      for (const turn of await collector.turnsOf(sessionId)) {
        for (const { id } of turn.agents.filter(({ role }) => role === 'subagent')) {
          const { steps } = await collector.get(`turns/${turn.id}/agents/${id}/transcript`);
          read += Number(steps.length > 0);
          const extra = withTranscript(turn.spans, id, steps).filter((span) => span.transcript === 'step');
          added.push(...extra.map((span) => `${name}: ${span.kind} ${span.name}`));
        }
      }
    }
  } finally {
    await collector.stop();
  }
  expect(added).toEqual([]);
  expect(read).toBeGreaterThan(50);
});
