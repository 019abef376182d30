// From sending a model call until its session counts it, while 100 sessions are live and one of them is large.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Request } from '../tests/support/recordings';
import { joinLoads } from './load/load';
import { longTurn, session, type Session } from './load/sessions';
import { httpSender, tryApi, type Server } from './measure/http';
import { checkSums, ingest, settle } from './measure/ingest';
import type { Options } from './measure/options';
import { withCollector } from './measure/servers';
import { figure, printTable, under } from './measure/table';
import { median, percentile } from './measure/timing';

const SESSIONS = 100;
const LARGE_RECORDS = 14_000;
const SECONDS = 60;
/** With requests this small and this frequent, each session makes a model call about every two seconds. */
const [BATCH, REQUEST_EVERY_MS] = [8, 500];
/** Polling is load too, so only some sessions are watched. */
const [WATCHED_USUAL, POLL_MS] = [3, 40];
const GIVE_UP_MS = 60_000;

/** A session whose last requests are still to come. Each of those says how many model calls there then are. */
function partlySent({ id, requests }: Session, toCome: number) {
  const calls = new Set();
  const steps = requests.map((request: Request) => {
    const before = calls.size;
    for (const [call] of String(request.body).matchAll(/req_[0-9a-f]{24}/g)) calls.add(call);
    return { request, llmCalls: calls.size > before ? calls.size : undefined };
  });
  return { id, past: requests.slice(0, -toCome), steps: steps.slice(-toCome) };
}

async function msUntilCounted(collector: Server, sessionId: string, llmCalls: number) {
  const start = performance.now();
  for (; performance.now() - start < GIVE_UP_MS; await sleep(POLL_MS)) {
    const { text } = await tryApi(collector, `sessions/${sessionId}`);
    if (JSON.parse(text).llmCalls >= llmCalls) return performance.now() - start;
  }
  throw new Error(`Session ${sessionId} never showed ${llmCalls} model calls.`);
}

/** Requests keep to their times whatever the replies do, so that a stall counts against all that it delays. */
async function play(collector: Server, { id, steps }: ReturnType<typeof partlySent>, delay: number, watched: boolean) {
  const send = httpSender(collector);
  const waits = steps.map(async ({ request, llmCalls }, i) => {
    await sleep(delay + i * REQUEST_EVERY_MS);
    const [, ms] = await Promise.all([send(request), watched && llmCalls && msUntilCounted(collector, id, llmCalls)]);
    return ms || [];
  });
  return (await Promise.all(waits)).flat();
}

export async function benchFreshness({ scale }: Options) {
  const toCome = Math.max(10, Math.ceil((SECONDS * scale * 1000) / REQUEST_EVERY_MS));
  const turns = 1 + Math.ceil(toCome / 25);
  const large = longTurn(LARGE_RECORDS, { seed: 0, batch: BATCH });
  const usual = Array.from({ length: SESSIONS - 1 }, (_, i) => session({ seed: i + 1, turns, batch: BATCH }));
  const whole = joinLoads([large, ...usual]);
  const live = [large, ...usual].map((one) => partlySent(one, toCome));

  const [ofLarge, ...ofUsual] = await withCollector(async (collector) => {
    await ingest(collector, { ...whole, requests: live.flatMap(({ past }) => past) });
    // The golden ratio spreads the sessions, and the watched ones among them, evenly over time.
    const delayOf = (i: number) => ((i * 0.618) % 1) * REQUEST_EVERY_MS;
    const waits = await Promise.all(live.map((one, i) => play(collector, one, delayOf(i), i <= WATCHED_USUAL)));
    await settle(collector);
    await checkSums(collector, whole.sums);
    return waits;
  });
  const row = (name: string, waits: number[]) => ({
    session: name,
    samples: waits.length,
    'median, ms': median(waits),
    'p95, ms': percentile(waits, 0.95),
    target: under(percentile(waits, 0.95), 500),
  });
  printTable(`From sending a record until it shows, with ${SESSIONS} live sessions`, [
    row('usual', ofUsual.flat()),
    row(`one turn of ${figure(large.records)} records`, ofLarge),
  ]);
}
