import {
  DIMENSION_NAMES,
  METRIC_NAMES,
  type FiguresQuery,
  type Scope,
  type SeriesQuery,
} from '../../../schema/figures';
import { Refusal } from '../../receive/refusal';
import { MAX_LIST_PARAM } from '../../store/database';
import { choicesParam, numberParam, rangeParams } from '../params';

const DEFAULT_POINTS = 100;
/** The start of the year 3000. Times past it were given in a smaller unit. */
const LATEST_TIME = Date.UTC(3000);

export function scopeOf(query: URLSearchParams): Scope & { from: number; to: number } {
  const filters = DIMENSION_NAMES.map((name) => {
    const values = query.getAll(name).filter(Boolean);
    if (values.length > MAX_LIST_PARAM) throw new Refusal(400, `"${name}" has more than ${MAX_LIST_PARAM} values.`);
    return [name, values] as const;
  });
  const range = rangeParams(query);
  if (range.from > range.to) throw new Refusal(400, '"from" must not be after "to".');
  return { ...Object.fromEntries(filters), ...range };
}

export function limitOf(query: URLSearchParams, fallback: number, most: number): number {
  const limit = numberParam(query, 'limit', fallback);
  if (!Number.isInteger(limit) || limit < 1) throw new Refusal(400, '"limit" must be a whole number from 1.');
  return Math.min(limit, most);
}

export function groupingOf(query: URLSearchParams): Required<Pick<FiguresQuery, 'metric' | 'groupBy'>> {
  const metric = [...new Set(choicesParam(query, 'metric', METRIC_NAMES))];
  if (!metric.length) throw new Refusal(400, `Give at least one "metric": ${METRIC_NAMES.join(', ')}.`);
  return { metric, groupBy: choicesParam(query, 'groupBy', DIMENSION_NAMES) };
}

function timeZoneOf(query: URLSearchParams): string {
  const timeZone = query.get('timeZone') || 'UTC';
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone }).resolvedOptions().timeZone;
  } catch {
    throw new Refusal(400, '"timeZone" must be an IANA name, such as Europe/Berlin.');
  }
}

export function timingOf(query: URLSearchParams): Required<Pick<SeriesQuery, 'step' | 'timeZone'>> {
  const { from, to } = rangeParams(query);
  if (!query.get('from') || Math.max(-from, to) > LATEST_TIME) {
    throw new Refusal(400, 'A series needs "from" and "to", in Unix milliseconds.');
  }
  const step = numberParam(query, 'step', (to - from) / DEFAULT_POINTS);
  if (step < 0 || step > 2 * LATEST_TIME) throw new Refusal(400, '"step" must be a length of time in milliseconds.');
  return { step, timeZone: timeZoneOf(query) };
}
