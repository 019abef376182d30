import {
  METRICS,
  type FiguresQuery,
  type FiguresReply,
  type Group,
  type SeriesQuery,
  type SeriesReply,
} from '../../../schema/figures';
import { select, type Database, type Params } from '../database';
import { intervalsOf } from './intervals';
import { METRIC_SQL } from './metrics';
import { selectRows } from './rows';
import { COLUMNS, filterConditions, filtered, scopeParams } from './scope';

interface GroupRow {
  keys: string[];
  /** The start of an interval, and the value of each metric in it. */
  points: [number, ...(number | null)[]][];
  is_estimated: number;
  is_unpriced: number;
  is_incomplete: number;
}

type Limited<Query> = Query & { limit: number };
type Points = Group<(number | null)[]>;

/** The top groups by the first metric. `except` leaves rows out, and puts all the others in one group. */
function groupsSql(query: FiguresQuery, timed: boolean, except?: string): string {
  const { metric: metrics, groupBy: dimensions = [] } = query;
  const groupBy = except ? [] : dimensions;
  const keys = groupBy.map((_, i) => `key${i}`);
  const rows = selectRows({
    reads: new Set(metrics.flatMap((metric) => METRIC_SQL[metric].reads)),
    groupBy,
    dimensions: [...dimensions, ...filtered(query)],
    conditions: [...filterConditions(query), ...(except ? [`NOT (${except})`] : [])],
  });
  const values = metrics.map((_, i) => `value${i}`);
  return `
    SELECT [${keys.join()}]::Array(String) AS keys, groupArray((${['bucket', ...values].join()})) AS points,
      max(mark0) AS is_estimated, max(mark1) AS is_unpriced, max(mark2) AS is_incomplete
    FROM (
      SELECT ${[...keys, timed ? 'roundDown(time, {times:Array(Float64)})' : 'materialize(0)'].join()} AS bucket,
        ${metrics.map((metric, i) => `${METRIC_SQL[metric].sql} AS ${values[i]}`).join()},
        max(estimated) AS mark0, max(unpriced) AS mark1, max(incomplete) AS mark2
      FROM (${rows})
      GROUP BY ${[...keys, 'bucket'].join()} HAVING count() > 0
    )
    GROUP BY keys
    ORDER BY ${METRICS[metrics[0]!].additive ? 'sum' : 'max'}(value0) DESC NULLS LAST, keys
    LIMIT {limit:UInt32}`;
}

/** An interval in which nothing happened is 0 for a sum, unless the group never reports that sum. */
function toGroup({ metric: metrics }: FiguresQuery, times: number[], row: GroupRow | undefined): Points {
  const points = new Map(row?.points.map(([time, ...values]) => [time, values]));
  const values = metrics.map((metric, i) => {
    const reported = !row || row.points.some((point) => point[i + 1] !== null);
    const idle = METRICS[metric].additive && reported ? 0 : null;
    return [metric, times.map((time) => (points.has(time) ? points.get(time)![i] : idle))];
  });
  return {
    keys: row?.keys.map((key) => key || null) ?? [],
    values: Object.fromEntries(values) as Points['values'],
    costEstimated: Boolean(row?.is_estimated),
    costPartial: Boolean(row?.is_unpriced),
    partial: Boolean(row?.is_incomplete),
  };
}

/** A run that did nothing has no model, which would give every table by model an empty row. */
function saysSomething({ keys, values, costPartial, partial }: Points): boolean {
  const isNamed = keys?.some((key) => key !== null) ?? false;
  return isNamed || costPartial || partial || Object.values(values).some((points) => points.some(Boolean));
}

/** Without `times`, each group has one point for the whole range. */
async function readGroups(db: Database, query: Limited<FiguresQuery>, times?: number[]): Promise<Points[]> {
  const { limit } = query;
  const params: Params = { ...scopeParams(query), limit: limit + 1, ...(times && { times }) };
  const group = (row: GroupRow | undefined): Points => toGroup(query, times ?? [0], row);
  const rows = await select<GroupRow>(db, groupsSql(query, Boolean(times)), params);
  if (!query.groupBy?.length) return [group(rows[0])];
  if (rows.length <= limit) return rows.map(group).filter(saysSomething);

  const top = rows.slice(0, limit);
  const columns = query.groupBy.map((dimension) => COLUMNS[dimension]);
  columns.forEach((_, i) => (params[`top${i}`] = top.map((row) => row.keys[i]!)));
  const topKeys = `arrayZip(${columns.map((_, i) => `{top${i}:Array(String)}`).join()})`;
  // The 0 is there because a tuple of one never matches.
  const isTop = `(${columns.join()}, 0) IN (SELECT untuple(arrayJoin(${topKeys})), 0)`;
  const [rest] = await select<GroupRow>(db, groupsSql(query, Boolean(times), isTop), params);
  return [...top.map(group), { ...group(rest), keys: null }].filter(saysSomething);
}

export async function readFigures(db: Database, query: Limited<FiguresQuery>): Promise<FiguresReply> {
  const groups = await readGroups(db, query);
  return {
    rows: groups.map((group) => ({
      ...group,
      values: Object.fromEntries(Object.entries(group.values).map(([metric, [value]]) => [metric, value])),
    })),
  };
}

export async function readSeries(db: Database, query: Limited<SeriesQuery>): Promise<SeriesReply> {
  const { from, to, step = 0, timeZone = 'UTC' } = query;
  const intervals = intervalsOf(from, to, step, timeZone);
  return { ...intervals, series: await readGroups(db, query, intervals.times) };
}
