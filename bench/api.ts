// Each API request on a usual store, turn and session, and on ones ten times as large.
import { routeQueries, TRANSCRIPT_ROUTE, transcriptQuery } from './api-requests';
import { fillBaseline, withBaseline } from './baseline/start';
import { storeOf, type Store } from './load/store';
import { get, timeQuery, type Query, type Server } from './measure/http';
import { checkSums, ingest } from './measure/ingest';
import type { Options } from './measure/options';
import { withCollector } from './measure/servers';
import { atLeast, figure, printTable } from './measure/table';
import { listQuery, openQuery, rareWordOf, searchQueries } from './queries';

/** Times as fast as the baseline, on the tenfold store. */
const TARGETS = { list: 4, search: 3, open: 2 };

/** The queries that both servers answer. Each finds the turn by its own id. */
async function sharedQueries(server: Server, { load, turn, tree }: Store): Promise<Record<string, Query>> {
  // In capitals, so that the engine has not yet seen the search that is timed.
  const [{ id }] = (await get(server, `turns?q=${rareWordOf(turn.prompts[0]).toUpperCase()}`)).turns;
  return {
    'list, the newest 50': listQuery(load.sums),
    ...searchQueries(turn.prompts[0], load.sums),
    [`open, ${figure(turn.records)} spans and logs of Claude Code`]: openQuery(id, turn.sums.toolCalls),
    [`open, ${figure(tree.records)} GenAI spans`]: openQuery(tree.traceId, tree.sums.toolCalls),
  };
}

async function timeAll(server: Server, queries: Record<string, Query>) {
  const times: Record<string, { first: number; median: number }> = {};
  for (const [name, query] of Object.entries(queries)) times[name] = await timeQuery(server, query);
  return times;
}

/** Prints the comparison with the baseline, and gives each route's times. */
async function measure(store: Store, hasTargets: boolean) {
  const { load } = store;
  const { own, routes } = await withCollector(async (collector) => {
    await ingest(collector, load);
    await checkSums(collector, load.sums);
    const own = await timeAll(collector, await sharedQueries(collector, store));
    const routes = await timeAll(collector, await routeQueries(collector, store));
    routes[TRANSCRIPT_ROUTE] = await timeQuery(collector, await transcriptQuery(collector));
    return { own, routes };
  });
  const plain = await withBaseline(async (baseline) => {
    await fillBaseline(baseline, load);
    return timeAll(baseline, await sharedQueries(baseline, store));
  });
  const rows = Object.entries(own).map(([name, { first, median }]) => {
    const ratio = plain[name].median / median;
    return {
      query: name,
      'first, ms': first,
      'median, ms': median,
      'baseline first, ms': plain[name].first,
      'baseline median, ms': plain[name].median,
      'times as fast': ratio,
      ...(hasTargets && { target: atLeast(ratio, TARGETS[name.split(',')[0]]) }),
    };
  });
  printTable(`Beside the baseline, with ${figure(load.records)} records stored`, rows);
  return routes;
}

export async function benchApi({ scale }: Options) {
  const usual = await measure(storeOf(scale), false);
  const tenfold = await measure(storeOf(scale * 10), true);
  const rows = Object.keys(usual).map((route) => ({
    request: route,
    usual: usual[route].median,
    tenfold: tenfold[route].median,
    'times the cost': tenfold[route].median / usual[route].median,
  }));
  printTable('Each API request on those two stores: median ms (the transcript has one size)', rows);
}
