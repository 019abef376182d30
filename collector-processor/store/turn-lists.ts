// The lists of turns and sessions.
import { TURN_FILTERS, type FiltersReply, type TurnFilter, type TurnFilters, type TurnsQuery } from '../../schema/api';
import { NO_VALUE } from '../../schema/figures';
import { sortedUnique } from '../record/collections';
import { MAX_LIST_PARAM, select, selectDocs, type Database, type Params } from './database';
import { orNoValue } from './figures/scope';
import { prepareSearch, SEARCH_SETTINGS } from './search';
import { TURN_FINDINGS } from './timed-findings';
import { STORED_TURN, type StoredTurn } from './turn-reads';

/** Each filter's values in a row, as an array. */
const FILTER_VALUES: Record<TurnFilter, string> = {
  vendor: '[vendor]',
  user: '[user]',
  team: '[team]',
  repository: '[repository]',
  branch: '[branch]',
  model: 'models',
  subagentType: 'subagent_types',
  finding: TURN_FINDINGS,
  feedback: 'ratings',
};

const SORT_VALUES = { newest: 'start', cost: 'toFloat64(ifNull(cost_usd, -1))', duration: 'end - start' };

/** The last row of the page before: its sort value and its id. */
export type After = [value: number, id: string];

export interface ListQuery extends TurnFilters, Pick<TurnsQuery, 'q' | 'hasErrors' | 'sort'> {
  from: number;
  to: number;
  limit: number;
  after?: After;
}

/** For a common word, the first so many pages of the list are searched before the rest. */
const PAGES_FIRST = 8;

/** A turn is in a time range if any of it is. */
function where(query: Omit<ListQuery, 'limit' | 'q'>): { sql: string; params: Params } {
  const conditions = ['end >= {from:Float64}', 'start <= {to:Float64}'];
  const params: Params = { from: query.from, to: query.to };
  for (const filter of TURN_FILTERS) {
    if (!query[filter]?.length) continue;
    const values = query[filter].includes(NO_VALUE) ? orNoValue(FILTER_VALUES[filter]) : FILTER_VALUES[filter];
    conditions.push(`hasAny(${values}, {${filter}:Array(String)})`);
    params[filter] = query[filter].map((value) => (value === NO_VALUE ? '' : value));
  }
  if (query.hasErrors)
    conditions.push("(tool_errors + api_errors > 0 OR outcome = 'error' OR has(findings, 'subagent-failed'))");
  return { sql: conditions.join(' AND '), params };
}

function before(value: string, id: string, after: After | undefined): { sql: string; params: Params } {
  if (!after) return { sql: '1', params: {} };
  return {
    sql: `(${value}, ${id}) < ({afterValue:Float64}, {afterId:String})`,
    params: { afterValue: after[0], afterId: after[1] },
  };
}

export async function listTurns(db: Database, query: ListQuery): Promise<[StoredTurn, After][]> {
  const value = SORT_VALUES[query.sort ?? 'newest'];
  const [filter, page] = [where(query), before(value, 'id', query.after)];
  const read = <Doc>(column: string, condition: string, params: Params): Promise<Doc[]> =>
    selectDocs(
      db,
      `SELECT ${column} FROM turns FINAL WHERE ${filter.sql} AND ${page.sql} AND ${condition}
       ORDER BY ${value} DESC, id DESC LIMIT {limit:UInt32} ${SEARCH_SETTINGS}`,
      { ...filter.params, ...page.params, limit: query.limit, ...params },
    );
  const listed = `concat('[', ${STORED_TURN}, ',', toJSONString((${value}, id)), ']')`;
  if (!query.q) return read(listed, '1', {});

  const search = await prepareSearch(db, query.q);
  if (!search) return [];
  if (search.isCommon) {
    const limit = Math.min(PAGES_FIRST * query.limit, MAX_LIST_PARAM);
    const top = await read<[id: string, keys: string[]]>('toJSONString((id, keys))', '1', { limit });
    const [ids, keys] = [top.map(([id]) => id), sortedUnique(top.flatMap(([, keys]) => keys))];
    const condition = `id IN {ids:Array(String)} AND ${search.condition('key IN {keys:Array(String)}')}`;
    const found =
      keys.length > MAX_LIST_PARAM
        ? []
        : await read<[StoredTurn, After]>(listed, condition, { ...search.params, ids, keys });
    if (found.length === query.limit) return found;
  }
  return read(listed, search.condition(), search.params);
}

/** Sessions that have a matching turn, by the start of their latest, each with all its turns in order. */
export async function listSessions(db: Database, query: ListQuery): Promise<[StoredTurn[], After][]> {
  const [filter, page] = [where(query), before('latest', 'name', query.after)];
  const search = query.q ? await prepareSearch(db, query.q) : undefined;
  if (query.q && !search) return [];
  const sessions = await select<{ latest: number; name: string; prefix: string }>(
    db,
    `SELECT max(start) AS latest, concat(substring(id, 1, 12), vendor) AS name, any(substring(id, 1, 12)) AS prefix FROM turns FINAL
     WHERE ${filter.sql} AND ${search?.condition() ?? 1} GROUP BY name HAVING ${page.sql}
     ORDER BY latest DESC, name DESC LIMIT {limit:UInt32} ${SEARCH_SETTINGS}`,
    { ...filter.params, ...page.params, ...search?.params, limit: query.limit },
  );
  const sql = `SELECT ${STORED_TURN} FROM turns FINAL WHERE substring(id, 1, 12) IN {prefixes:Array(String)} ORDER BY start, id`;
  const turns = await selectDocs<StoredTurn>(db, sql, { prefixes: sessions.map((session) => session.prefix) });
  const bySession = new Map(
    sessions.map(({ name, latest }): [string, [StoredTurn[], After]] => [name, [[], [latest, name]]]),
  );
  for (const stored of turns) bySession.get(stored.turn.id.slice(0, 12) + stored.turn.vendor)?.[0].push(stored);
  return [...bySession.values()].filter(([own]) => own.length);
}

export async function listFilterValues(db: Database, range: { from: number; to: number }): Promise<FiltersReply> {
  const { sql, params } = where(range);
  const columns = TURN_FILTERS.map(
    (name) => `arraySort(arrayFilter(v -> v != '', groupUniqArrayArray(1000)(${FILTER_VALUES[name]})))`,
  );
  const [values = []] = await selectDocs<string[][]>(
    db,
    `SELECT toJSONString([${columns.join()}]) FROM turns FINAL WHERE ${sql}`,
    params,
  );
  return Object.fromEntries(TURN_FILTERS.map((name, i) => [name, values[i] ?? []])) as FiltersReply;
}
