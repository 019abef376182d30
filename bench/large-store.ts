// Fills a store with 10 million records over 30 days, restarts the collector, and times what people ask of it.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { startCollector } from '../tests/support/collector';
import { memoryOf } from '../tests/support/memory';
import { addSums, joinLoads } from './load/load';
import { DAY, longTurn, sessions, usualSession } from './load/sessions';
import { cpuSecondsOf } from './measure/cpu';
import { get, timeQuery, type Server } from './measure/http';
import { checkSums, ingest } from './measure/ingest';
import type { Options } from './measure/options';
import { inScratchFolder, using } from './measure/servers';
import { figure, printTable, under } from './measure/table';
import { dashboardQuery, firstTurnOf, listQuery, openQuery, searchQueries } from './queries';

const RECORDS = 10_000_000;
const DAYS = 30;
/** The most that is in memory at once. The clock stops while the next lot is made. */
const LOT_RECORDS = 200_000;
const SEEDS_A_LOT = 10_000;
/** A tenth may cost this much more for each record than the first did. */
const LEEWAY = 1.25;

/** Gives, for each tenth, its lots. */
function* tenthsOf(records: number, from: number) {
  const lots = Math.ceil(records / 10 / LOT_RECORDS);
  const timeOf = (lot: number) => from + (lot * DAYS * DAY) / (10 * lots);
  function* lotsFrom(first: number) {
    for (let lot = first; lot < first + lots; lot++) {
      const spread = { firstSeed: (lot + 1) * SEEDS_A_LOT, from: timeOf(lot), to: timeOf(lot + 1) };
      yield sessions(records / 10 / lots, { hooks: true, ...spread });
    }
  }
  for (let tenth = 0; tenth < 10; tenth++) yield lotsFrom(tenth * lots);
}

/** Gives what a later run must know of the store. The turns that it will ask for are among the oldest. */
async function fill(collector: Server, wanted: number) {
  const range = { from: Date.now() - (DAYS + 1) * DAY, to: Date.now() };
  const usual = usualSession(1, { start: range.from, turns: 1, steps: 8, subagents: 1 });
  const long = longTurn(14_000, { seed: 2, start: range.from });
  const known = joinLoads([usual, long]);
  await ingest(collector, known);

  let { records, sums } = known;
  const rows = [];
  for (const lots of tenthsOf(wanted, range.from)) {
    // CPU time runs on between lots, so that it includes the merges that they cause.
    const before = { records, cpuSeconds: cpuSecondsOf(collector.pid) };
    let seconds = 0;
    for (const lot of lots) {
      seconds += (await ingest(collector, lot)).seconds;
      [records, sums] = [records + lot.records, addSums(sums, lot.sums)];
    }
    const added = records - before.records;
    const cost = ((cpuSecondsOf(collector.pid) - before.cpuSeconds) * 1e6) / added;
    const { peak } = memoryOf(collector.pid);
    rows.push({
      stored: records,
      'records/s': added / seconds,
      'CPU µs each': cost,
      target: rows[0] && under(cost, rows[0]['CPU µs each'] * LEEWAY),
      'peak memory, MB': peak,
      'memory target': under(peak, 1200),
    });
    console.error(`Stored ${figure(records)} records.`);
  }
  printTable('Filling the large store, by tenths', rows);
  const [usualTurn, largeTurn] = [usual, long].map(({ id, records, sums }) => ({ sessionId: id, records, sums }));
  return { records, sums, range, prompt: usual.prompts[0], turns: [usualTurn, largeTurn] };
}

type Contents = Awaited<ReturnType<typeof fill>>;

async function query(collector: Server, { records, sums, range, prompt, turns }: Contents) {
  const rows = [];
  const time = async (name: string, query, limit = 100) => {
    const { first, median } = await timeQuery(collector, query);
    rows.push({ query: name, 'first, ms': first, 'median, ms': median, target: under(median, limit) });
  };
  await time('list', listQuery(sums));
  for (const turn of turns) {
    const { id } = await firstTurnOf(collector, turn.sessionId);
    await time(`open a turn of ${figure(turn.records)} records`, openQuery(id, turn.sums.toolCalls));
  }
  for (const [name, search] of Object.entries(searchQueries(prompt, sums))) await time(name, search);
  await time(`dashboard over ${DAYS} days`, dashboardQuery(range, sums), 300);
  await checkSums(collector, sums);

  const megabytes = (await get(collector, 'status')).disk.storeBytes / 1e6;
  const size = `${figure(records)} records, ${figure(sums.turns)} turns and ${figure(megabytes)} MB on disk`;
  printTable(`After a restart, with ${size}`, rows);
}

async function run(folder: string, scale: number) {
  const [dataDir, contentsFile] = [join(folder, 'data'), join(folder, 'contents.json')];
  if (!existsSync(contentsFile)) {
    if (existsSync(dataDir)) throw new Error(`${dataDir} is not a finished store. Remove it, or name another folder.`);
    mkdirSync(folder, { recursive: true });
    const contents = await using(startCollector({ dataDir }), (collector) => fill(collector, RECORDS * scale));
    writeFileSync(contentsFile, JSON.stringify(contents));
  }
  const contents = JSON.parse(readFileSync(contentsFile, 'utf8'));
  const start = performance.now();
  await using(startCollector({ dataDir }), async (collector) => {
    const readyMs = performance.now() - start;
    await query(collector, contents);
    const { peak } = memoryOf(collector.pid);
    printTable('The restarted collector', [
      { figure: 'until ready, ms', value: readyMs, target: under(readyMs, 1500) },
      { figure: 'peak memory, MB', value: peak, target: under(peak, 1200) },
    ]);
  });
}

export function benchLargeStore({ scale, keep }: Options) {
  return keep ? run(resolve(keep), scale) : inScratchFolder((folder) => run(folder, scale));
}
