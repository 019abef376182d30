// What the collector takes from the machine: time to start, memory, CPU while idle, and disk. Memory is resident.
import { setTimeout as sleep } from 'node:timers/promises';
import { startCollector } from '../tests/support/collector';
import { memoryOf } from '../tests/support/memory';
import { queryStopped } from '../tests/support/stored';
import { fillBaseline, startBaseline } from './baseline/start';
import { sessions } from './load/sessions';
import { cpuSecondsFor } from './measure/cpu';
import type { Server } from './measure/http';
import { checkSums, ingest } from './measure/ingest';
import type { Options } from './measure/options';
import { inScratchFolder, using } from './measure/servers';
import { figure, printTable, under } from './measure/table';
import { firstAndMedian } from './measure/timing';

const RECORDS = 300_000;
const IDLE_SECONDS = 20;
const RESTARTS = 5;

/** It first waits as long again, for merges to end and memory to be given back. */
async function idle({ pid }: Server, seconds: number) {
  await sleep(seconds * 1000);
  const cpuSeconds = await cpuSecondsFor(pid, () => sleep(seconds * 1000));
  return { memory: memoryOf(pid).resident, cpu: (100 * cpuSeconds) / seconds };
}

function msUntilReady(dataDir: string) {
  const start = performance.now();
  return using(startCollector({ dataDir }), async (collector) => {
    if (!(await collector.fetch('/healthz')).ok) throw new Error('The collector listens, but is not ready.');
    return performance.now() - start;
  });
}

const storedBytes = (dataDir: string) =>
  Number(queryStopped(dataDir, "SELECT sum(bytes_on_disk) FROM system.parts WHERE active AND database = 'turntree'"));

export async function benchFootprint({ scale }: Options) {
  const load = sessions(RECORDS * scale, { hooks: false });
  const seconds = Math.max(2, IDLE_SECONDS * scale);

  const own = await inScratchFolder(async (dataDir) => {
    const firstStart = await msUntilReady(dataDir);
    const running = await using(startCollector({ dataDir }), async (collector) => {
      const empty = await idle(collector, seconds);
      await ingest(collector, load);
      await checkSums(collector, load.sums);
      return { empty, filled: await idle(collector, seconds), peak: memoryOf(collector.pid).peak };
    });
    const restart = (await firstAndMedian(() => msUntilReady(dataDir), RESTARTS)).median;
    return { ...running, firstStart, restart, bytes: storedBytes(dataDir) };
  });
  const plain = await inScratchFolder(async (dataDir) => {
    const peak = await using(startBaseline(dataDir), async (baseline) => {
      await fillBaseline(baseline, load);
      await sleep(seconds * 1000);
      return memoryOf(baseline.pid).peak;
    });
    return { peak, bytes: storedBytes(dataDir) };
  });

  const row = (name: string, value: number, limit?: number, baseline?: number) => ({
    figure: name,
    Turntree: value,
    baseline,
    target: limit && under(value, limit),
  });
  printTable(`Footprint, with a load of ${figure(load.records)} records of OTLP JSON`, [
    row('until ready at the first start, ms', own.firstStart, 1500),
    row('until ready after a restart, ms', own.restart, 1500),
    row('idle memory, MB', own.empty.memory, 400),
    row('idle CPU, % of a core', own.empty.cpu, 1),
    row('peak memory under load, MB', own.peak, 1200, plain.peak),
    row('idle memory after the load, MB', own.filled.memory, 400),
    row('idle CPU after the load, % of a core', own.filled.cpu, 1),
    row('bytes on disk for each record', own.bytes / load.records, undefined, plain.bytes / load.records),
  ]);
}
