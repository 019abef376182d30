// What a session costs as it grows. It arrives as a live one does: each export shows before the next is sent.
import { isHook, joinLoads } from './load/load';
import { longTurn, session, type Session } from './load/sessions';
import { cpuSecondsFor } from './measure/cpu';
import { httpSender, type Server } from './measure/http';
import { checkSums, settle } from './measure/ingest';
import { bothSizes, type Options } from './measure/options';
import { withCollector } from './measure/servers';
import { printTable, under } from './measure/table';

const BATCH = 32;
/** "About ten times as much" allows this much more for each record. */
const LEEWAY = 1.5;

const CASES = {
  'more turns': { usual: 12, make: (turns: number, seed: number) => session({ seed, turns, batch: BATCH }) },
  'one longer turn': {
    usual: 1400,
    make: (records: number, seed: number) => longTurn(records, { seed, batch: BATCH }),
  },
};

function cpuSecondsLive(collector: Server, { requests }: Session) {
  const send = httpSender(collector);
  return cpuSecondsFor(collector.pid, async () => {
    for (const request of requests) {
      await send(request);
      if (!isHook(request)) await settle(collector);
    }
    await settle(collector);
  });
}

export async function benchLongSession({ scale }: Options) {
  const rows = [];
  for (const [name, { usual, make }] of Object.entries(CASES)) {
    const [size, tenfold] = bothSizes(usual * scale);
    const [warmUp, short, long] = [size, size, tenfold].map(make);
    await withCollector(async (collector) => {
      await cpuSecondsLive(collector, warmUp);
      const [shortCost, longCost] = [await cpuSecondsLive(collector, short), await cpuSecondsLive(collector, long)];
      await checkSums(collector, joinLoads([warmUp, short, long]).sums);
      const [length, cost] = [long.records / short.records, longCost / shortCost];
      rows.push({
        session: name,
        records: short.records,
        'CPU s': shortCost,
        'long: records': long.records,
        'long: CPU s': longCost,
        'times as long': length,
        'times the cost': cost,
        target: under(cost, length * LEEWAY),
      });
    });
  }
  printTable("A live session ten times as long: the collector's CPU time", rows);
}
