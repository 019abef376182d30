// Turntree beside MLflow, on the same OTLP protobuf spans of the GenAI conventions.
import { strictEqual } from 'node:assert';
import { genAiTurn } from './load/genai';
import { joinLoads } from './load/load';
import { inProtobuf } from './load/otlp';
import { exchange, httpSender, timeQuery, type Server } from './measure/http';
import { checkSums, sendAll, settle } from './measure/ingest';
import type { Options } from './measure/options';
import { inScratchFolder, using, withCollector } from './measure/servers';
import { atLeast, figure, printTable } from './measure/table';
import { firstAndMedian, secondsFor } from './measure/timing';
import { findMlflow, startMlflow } from './mlflow-server';
import { openQuery } from './queries';

const SPANS = { all: 60_000, usualTrace: 200, largeTrace: 4700 };
/** One for each of MLflow's workers. More would only wait for SQLite's lock. */
const SENDERS = 4;
const WARM_UP_TRACES = 2 * SENDERS;
const READS = 3;
const TARGET = 15;

function makeTraces(scale: number) {
  const usualTraces = (count: number) => Array.from({ length: count }, () => genAiTurn(SPANS.usualTrace));
  const large = genAiTurn(SPANS.largeTrace);
  const timed = [...usualTraces(Math.ceil(((SPANS.all - SPANS.largeTrace) * scale) / SPANS.usualTrace)), large];
  const warmUp = usualTraces(WARM_UP_TRACES);
  const [warmUpLoad, load] = [warmUp, timed].map((traces) => inProtobuf(joinLoads(traces)));
  return { large, all: [...warmUp, ...timed], warmUpLoad, load };
}

type Traces = ReturnType<typeof makeTraces>;

async function spansASecond({ warmUpLoad, load }: Traces, store: (requests) => Promise<unknown>) {
  await store(warmUpLoad.requests);
  return load.records / (await secondsFor(() => store(load.requests)));
}

async function measureMlflow(mlflow: Server, traces: Traces) {
  const send = httpSender(mlflow, { 'x-mlflow-experiment-id': '0' });
  async function read({ traceId, records }: Traces['large']) {
    const { status, text, ms } = await exchange(`${mlflow.url}/api/3.0/mlflow/traces/get?trace_id=tr-${traceId}`);
    strictEqual(status, 200, text.slice(0, 1000));
    strictEqual(JSON.parse(text).trace.spans.length, records);
    return ms;
  }
  // It replies once the spans are in its store.
  const rate = await spansASecond(traces, (requests) => sendAll(requests, send, SENDERS));
  const { median } = await firstAndMedian(() => read(traces.large), READS);
  for (const trace of traces.all) await read(trace);
  return { rate, ms: median };
}

async function measureTurntree(collector: Server, traces: Traces) {
  const store = (requests) => sendAll(requests, httpSender(collector), SENDERS).then(() => settle(collector));
  const rate = await spansASecond(traces, store);
  const { median } = await timeQuery(collector, openQuery(traces.large.traceId, traces.large.sums.toolCalls));
  await checkSums(collector, joinLoads(traces.all).sums);
  return { rate, ms: median };
}

export async function benchMlflow({ scale }: Options) {
  const program = findMlflow();
  if (!program)
    return console.log('\nMLflow was left out: it is not on the PATH, and TURNTREE_BENCH_MLFLOW is not set.');
  const traces = makeTraces(scale);
  const own = await withCollector((collector) => measureTurntree(collector, traces));
  const peer = await inScratchFolder((home) =>
    using(startMlflow(program, home), async (mlflow) => ({ ...mlflow, ...(await measureMlflow(mlflow, traces)) })),
  );
  const row = (name: string, Turntree: number, MLflow: number, ratio: number) => ({
    figure: name,
    Turntree,
    MLflow,
    'times as fast': ratio,
    target: atLeast(ratio, TARGET),
  });
  printTable(`Beside MLflow ${peer.version}, with ${figure(traces.load.records)} spans`, [
    row('ingest until queryable, spans/s', own.rate, peer.rate, own.rate / peer.rate),
    row(`return a trace of ${figure(traces.large.records)} spans, ms`, own.ms, peer.ms, peer.ms / own.ms),
  ]);
}
