import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { turnsOf } from './support/assembled';
import { startCollector, waitFor, type Collector } from './support/collector';
import { loadRecording } from './support/recordings';
import { expectTruth } from './support/truth';

let collector: Collector;
beforeAll(async () => {
  collector = await startCollector();
});
afterAll(() => collector?.stop());

test.each(['http', 'proto'])(
  'an agent traced with the SDK’s %s exporter gets its tree with no set-up',
  async (encoding) => {
    const args = [join(__dirname, 'support', 'genai-sender.mjs'), `${collector.url}/v1/traces`, encoding];
    const { stdout: traceId } = await promisify(execFile)(process.execPath, args, { env: {} });
    await collector.settle();

    // It names no conversation, so its trace is its session.
    const [turn, ...more] = await collector.turnsOf(traceId.trim());
    expect(more).toEqual([]);
    expect(turn).toMatchObject({ vendor: 'travel-desk', prompt: 'Book a train.', tokens: { input: 200, output: 14 } });
    expect(turn.agents).toMatchObject([
      { role: 'main', name: 'travel-desk', llmCalls: 1, toolCalls: 1, costEstimated: true },
      { role: 'subagent', name: 'rail', attribution: 'native', llmCalls: 1, apiErrors: 1 },
    ]);
  },
);

test('trees that another Turntree forwards come back with the same shape and sums', async () => {
  const recordings = ['opencode/04', 'opencode/05'].map(loadRecording);
  const source = await startCollector({ args: ['--forward', collector.url, '--forward-quiet', '1', '--forward-text'] });
  const shape = (turns) =>
    turns.map(({ vendor, prompt, costUsd, spans }) => ({
      vendor,
      prompt,
      costUsd,
      spans: spans.map(({ kind, name, outcome, attribution }) => `${kind} ${name} ${outcome} ${attribution}`).sort(),
    }));
  try {
    await source.ingest(recordings.flatMap(({ requests }) => requests));
    for (const { sessionId, truth, requests } of recordings) {
      const wanted = shape(turnsOf(requests));
      const arrived = () => collector.turnsOf(sessionId).catch(() => []);
      const spansIn = (turns) => turns.flatMap((turn) => turn.spans).length;
      await waitFor(async () => spansIn(await arrived()) >= spansIn(wanted), 'the forwarded spans');
      expect(shape(await arrived())).toEqual(wanted);
      expectTruth(await arrived(), truth.sessions[0]);
    }
  } finally {
    await source.stop();
  }
});
