// Runs the recipe in docs/agent-sdk.md as it is written there.
import { readFileSync } from 'node:fs';
import { packagePath } from '../collector-processor/package';
import { startCollector, waitFor, type Collector } from './support/collector';
import { loadRecording } from './support/recordings';
import { expectTruth } from './support/truth';

const [, recipe] = /```js\n(.*?)```/s.exec(readFileSync(packagePath('docs', 'agent-sdk.md'), 'utf8'));
const turntree = new Function(`${recipe.replace('export ', '')}; return turntree;`)();
const token = 'ingest-token/0123456789=';
let collector: Collector;

beforeAll(async () => (collector = await startCollector({ env: { TURNTREE_INGEST_TOKEN: token } })));
afterAll(() => collector.stop());

test("a host's export and relayed hooks give the exact tree, with texts", async () => {
  const { requests, truth, sessionId } = loadRecording('claude-code/03');
  const { env, hooks } = turntree({ endpoint: collector.url, token, text: true });
  const [, header, value] = /^(.*?)=(.*)/.exec(env.OTEL_EXPORTER_OTLP_HEADERS);
  for (const { path, headers, body } of requests) {
    if (path.includes('hooks')) {
      const input = JSON.parse(String(body));
      expect((await hooks[input.hook_event_name]?.[0].hooks[0](input)) ?? {}).toEqual({});
    } else {
      await fetch(env.OTEL_EXPORTER_OTLP_ENDPOINT + path, {
        method: 'POST',
        headers: { ...headers, [header]: value },
        body,
      });
    }
  }
  await collector.settle();
  const turns = await waitFor(async () => {
    const found = await collector.turnsOf(sessionId);
    return found[0].agents.slice(1).every((agent) => agent.transcriptPath && agent.result) && found;
  });
  expectTruth(turns, truth.sessions[0]);
});

test('by default no text is sent', () => {
  const { env, hooks } = turntree();
  expect(hooks).toEqual({});
  expect(
    Object.keys(env)
      .filter((name) => name.startsWith('OTEL_LOG_'))
      .map((name) => env[name]),
  ).toEqual(['0', '0', '0', '0']);
});
