import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { Forwarder } from '../collector-processor/forward/forwarder';
import { startCollector, waitFor } from './support/collector';
import { hookRequest, loadRecording } from './support/recordings';
import { useTeam } from './support/team';

const team = useTeam();
const parallel = loadRecording('claude-code/03');
const failures = loadRecording('claude-code/04');

/** An OTLP backend. `answer` gives the status for a request's spans. */
const backend = { url: '', spans: [], requests: [], answer: null as (spans: unknown[]) => number };
const server = createServer(async (request, response) => {
  const { resourceSpans } = (await json(request)) as { resourceSpans };
  const spans = resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans));
  const status = backend.answer(spans);
  backend.requests.push({ path: request.url, headers: request.headers });
  for (const span of status === 200 ? spans : []) {
    const tags = Object.fromEntries(span.attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
    backend.spans.push({ ...span, tags });
  }
  response.writeHead(status).end('{}');
});

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  backend.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
});
beforeEach(() => void Object.assign(backend, { spans: [], requests: [], answer: () => 200 }));
afterAll(() => void server.close().closeAllConnections());

const forwarding = () => ['--forward', backend.url, '--forward-quiet', '1'];
const sentIds = () => backend.spans.map((span) => span.spanId).sort();
const spansOf = async (collector, sessionId) => (await collector.turnsOf(sessionId)).flatMap((turn) => turn.spans);

/** Stores the requests as one change, however slow the machine: nothing assembles until all are in the inbox. */
async function queue(requests) {
  const receiver = await team.start(['--role', 'receive']);
  await Promise.all(requests.map(receiver.send));
  await receiver.stop();
}

async function expectSentOnce(spans) {
  await waitFor(() => backend.spans.length >= spans.length, 'the spans');
  expect(sentIds()).toEqual(spans.map((span) => span.id).sort());
}

test('a tree arrives with its parents, tags, times, errors and usage, and with no text', async () => {
  await queue(failures.requests);
  const env = {
    TURNTREE_FORWARD_TEXT: 'false',
    OTEL_EXPORTER_OTLP_TRACES_HEADERS: 'x-team=blue',
    OTEL_EXPORTER_OTLP_ENDPOINT: team.front.url,
    OTEL_EXPORTER_OTLP_HEADERS: 'authorization=for-another-endpoint',
  };
  const collector = await team.start(forwarding(), { env });
  await collector.settle();
  const spans = await spansOf(collector, failures.sessionId);
  await expectSentOnce(spans);

  const everything = JSON.stringify(backend.spans);
  for (const span of spans) {
    const sent = backend.spans.find(({ spanId }) => spanId === span.id);
    expect(sent).toMatchObject({ traceId: span.attributes['agent.turn.id'], tags: span.attributes });
    expect(sent.parentSpanId ?? null).toBe(span.parentId);
    expect(Number(sent.startTimeUnixNano) / 1e6).toBeCloseTo(span.start, 2);
    expect(Number(sent.endTimeUnixNano) / 1e6).toBeCloseTo(span.end, 2);
    expect(sent.status.code === 2).toBe(['error', 'denied'].includes(span.outcome));
    for (const text of [span.prompt, span.input, span.result, span.error, span.description]) {
      if (text?.includes(' ')) expect(everything).not.toContain(JSON.stringify(text).slice(1, -1));
    }
  }
  const total = (tag) => backend.spans.reduce((sum, { tags }) => sum + Number(tags[tag] ?? 0), 0);
  expect(total('turntree.cost_usd')).toBeCloseTo(failures.truth.sessions[0].costUsd, 6);
  expect(total('gen_ai.usage.output_tokens')).toBe(2055 + 859);
  expect(backend.requests[0]).toMatchObject({ path: '/v1/traces', headers: { 'x-team': 'blue' } });
  expect(backend.requests[0].headers.authorization).toBeUndefined();
});

test('from the embedded store, text goes when asked, a later span follows, and a restart sends nothing again', async () => {
  const options = { args: [...forwarding(), '--forward-text'], dataDir: team.folder() };
  const hook = (hook_event_name, time, more = {}) =>
    hookRequest('claude-code', { session_id: 's', prompt_id: 'p', hook_event_name, ...more }, 1_700_000_000_000 + time);
  const first = await startCollector(options);
  try {
    await first.ingest([hook('UserPromptSubmit', 0, { prompt: 'List the files.' }), hook('Stop', 900)]);
    await expectSentOnce(await spansOf(first, 's'));
    expect(backend.spans[0].tags['turntree.prompt']).toBe('List the files.');
  } finally {
    await first.stop();
  }
  const second = await startCollector(options);
  try {
    await second.ingest([
      hook('PostToolUse', 500, { tool_name: 'Bash', tool_use_id: 't', tool_input: { command: 'ls' } }),
    ]);
    await expectSentOnce(await spansOf(second, 's'));
    expect(backend.spans[1]).toMatchObject({
      parentSpanId: backend.spans[0].spanId,
      tags: { 'gen_ai.tool.call.arguments': '{"command":"ls"}' },
    });
  } finally {
    await second.stop();
  }
});

test('a backend that fails holds up no ingest, and gets everything when it is back, even after a crash', async () => {
  backend.answer = () => 500;
  const options = { dataDir: team.folder() };
  const first = await team.start(forwarding(), options);
  await first.ingest(parallel.requests);
  await waitFor(async () => (await (await first.fetch('/metrics')).text()).includes('turntree_forward_up 0'));
  await first.ingest(failures.requests);
  const spans = [...(await spansOf(first, parallel.sessionId)), ...(await spansOf(first, failures.sessionId))];
  await first.stop('SIGKILL');

  backend.answer = (sent) => (sent.length > 4 ? 413 : 200);
  await team.start(forwarding(), options);
  await expectSentOnce(spans);
});

test('spans that the backend rejects are counted, and hold up no others', async () => {
  await queue(failures.requests);
  backend.answer = () => (backend.requests.length ? 200 : 400);
  const collector = await team.start(forwarding());
  await collector.settle();
  const { length } = await spansOf(collector, failures.sessionId);
  await waitFor(() => backend.spans.length);
  expect(await (await collector.fetch('/metrics')).text()).toContain(
    `turntree_forwarded_spans_total{result="rejected"} ${length - backend.spans.length}\n`,
  );
});

test('history stays, and a turn that never ends waits until it counts as abandoned', async () => {
  const [collector, db, killed] = [await team.start(), await team.connect(), loadRecording('claude-code/11')];
  await collector.ingest(loadRecording('claude-code/01').requests);
  let isMyTurn = false;
  function start(more = {}) {
    const forwarder = new Forwarder(
      db,
      { url: new URL(backend.url), quietMs: 0, withText: false, ...more },
      () => isMyTurn,
    );
    // The exporter loads Node's HTTP module in a way that Jest's sandbox does not allow.
    jest.spyOn(forwarder.backend, 'send').mockImplementation(async (spans) => {
      for (const span of spans) backend.spans.push(span.spanContext());
    });
    return forwarder;
  }
  const first = start();
  await collector.ingest(killed.requests);
  await collector.ingest(parallel.requests);
  isMyTurn = true;
  const ended = await spansOf(collector, parallel.sessionId);
  await expectSentOnce(ended).finally(() => first.stop());

  const all = [...ended, ...(await spansOf(collector, killed.sessionId))];
  const later = start({ abandonedMs: 0 });
  await expectSentOnce(all).finally(() => later.stop());
});
