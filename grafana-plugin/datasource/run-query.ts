// Turns one query into requests to the collector, and their replies into frames.
import { createDataFrame, FieldType, type DataFrame, type DataQueryRequest } from '@grafana/data';
import type { SessionsReply, TurnReply, TurnsReply } from '../../schema/api';
import {
  DEFAULT_ROWS,
  type FiguresReply,
  type Filters,
  type RunsReply,
  type SeriesReply,
  type ValuesReply,
} from '../../schema/figures';
import type { Params } from '../common/params';
import { ianaZone } from '../common/time-zone';
import type { DataSource } from './DataSource';
import { runsFrame, sessionsFrame, turnsFrame } from './frames/lists';
import { seriesFrames, tableFrame } from './frames/metrics';
import { traceFrame } from './frames/trace';
import { QUERY_TYPES, type Query, type QueryType } from './query';

interface Job {
  query: Query;
  request: DataQueryRequest<Query>;
  source: DataSource;
  signal: AbortSignal;
}

function get<Reply>({ source, request: { range }, signal }: Job, path: string, params?: Params): Promise<Reply> {
  return source.api.get(path, params && { from: range.from.valueOf(), to: range.to.valueOf(), ...params }, signal);
}

function turnParams({ filters: { agent, role, tool, ...filters } = {} as Filters }: Query): Params {
  if (role ?? tool) throw new Error('Turns and sessions cannot be filtered by role or tool. Use an Agents query.');
  return { ...filters, subagentType: agent };
}

async function metric(job: Job): Promise<DataFrame[]> {
  const { metrics = [], groupBy = [], format, filters, limit } = job.query;
  if (!metrics.length) return [];
  const params = { metric: metrics, groupBy, limit, ...filters };
  if (format === 'table') {
    return [tableFrame(await get<FiguresReply>(job, 'figures', params), metrics, groupBy, filters)];
  }
  const timing = { step: Math.ceil(job.request.intervalMs), timeZone: ianaZone(job.request.timezone) };
  return seriesFrames(await get<SeriesReply>(job, 'series', { ...params, ...timing }), metrics, groupBy);
}

async function turns(job: Job): Promise<DataFrame[]> {
  const { search: q, hasErrors, sort, limit = DEFAULT_ROWS } = job.query;
  const reply = await get<TurnsReply>(job, 'turns', { ...turnParams(job.query), q, hasErrors, sort, limit });
  return [turnsFrame(reply.turns, job.source)];
}

async function sessions(job: Job): Promise<DataFrame[]> {
  const { limit = DEFAULT_ROWS } = job.query;
  return [sessionsFrame((await get<SessionsReply>(job, 'sessions', { ...turnParams(job.query), limit })).sessions)];
}

async function agents(job: Job): Promise<DataFrame[]> {
  const { filters, turnId: turn, hasErrors, sort, limit = DEFAULT_ROWS } = job.query;
  // A turn is found whatever the time range.
  const range = turn && { from: null, to: null };
  const reply = await get<RunsReply>(job, 'runs', { ...filters, ...range, turn, hasErrors, sort, limit });
  return [runsFrame(reply.runs, job.source)];
}

/** With no turn there is no frame: Grafana's trace view fails on an empty one. */
async function trace(job: Job): Promise<DataFrame[]> {
  const { turnId, agentId, search: q } = job.query;
  const id = turnId || (await get<TurnsReply>(job, 'turns', { ...turnParams(job.query), q, limit: 1 })).turns[0]?.id;
  if (!id) return [];
  return [traceFrame(await get<TurnReply>(job, `turns/${encodeURIComponent(id)}`), (turnId && agentId) || undefined)];
}

async function values(job: Job): Promise<DataFrame[]> {
  const { dimension = 'vendor', filters = {} } = job.query;
  const { values } = await get<ValuesReply>(job, `dimensions/${encodeURIComponent(dimension)}`, filters);
  return [createDataFrame({ fields: ['text', 'value'].map((name) => ({ name, type: FieldType.string, values })) })];
}

const RUNNERS: Record<QueryType, (job: Job) => Promise<DataFrame[]>> = {
  metric,
  turns,
  sessions,
  agents,
  trace,
  values,
};

export function runQuery(job: Job): Promise<DataFrame[]> {
  const { queryType = 'metric' } = job.query;
  if (Object.hasOwn(RUNNERS, queryType)) return RUNNERS[queryType](job);
  throw new Error(`"${queryType}" is not a type of query. Use one of: ${Object.keys(QUERY_TYPES).join(', ')}.`);
}
