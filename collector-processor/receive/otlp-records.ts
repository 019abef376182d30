// Turns one OTLP span, log or metric into records.
import type { Json, JsonObject } from '../../schema/json';
import { MAX_LABEL_LENGTH } from '../record/limits';
import type { RecordContent, SpanEvent } from '../record/record';
import {
  attributesOf,
  BadRecord,
  doubleOf,
  idOf,
  integerOf,
  listOf,
  nanosOf,
  textOf,
  valueOf,
  type Wire,
} from './otlp-values';

const ERROR_CODES: unknown[] = [2, 'STATUS_CODE_ERROR'];
const OK_CODES: unknown[] = [1, 'STATUS_CODE_OK'];
const METRIC_KINDS = ['sum', 'gauge', 'histogram', 'exponentialHistogram', 'summary'];
const INTERNAL = 1;

function eventOf(event: Wire): SpanEvent {
  return {
    name: textOf(event?.name) ?? '',
    timeNs: nanosOf(event?.timeUnixNano, 'timeUnixNano'),
    attributes: attributesOf(event?.attributes),
  };
}

function linkOf(link: Wire): JsonObject {
  return {
    traceId: idOf(link?.traceId, 32, 'traceId'),
    spanId: idOf(link?.spanId, 16, 'spanId'),
    attributes: attributesOf(link?.attributes),
  };
}

export function spanRecord(span: Wire, scope: string | undefined): RecordContent {
  const [traceId, spanId] = [idOf(span.traceId, 32, 'traceId'), idOf(span.spanId, 16, 'spanId')];
  if (!traceId || !spanId) throw new BadRecord(`a span has no ${traceId ? 'spanId' : 'traceId'}`);
  const [events, links] = [listOf(span.events, 'events'), listOf(span.links, 'links')];
  const status = span.status as Wire | undefined;
  const code = ERROR_CODES.includes(status?.code) ? 2 : OK_CODES.includes(status?.code) ? 1 : 0;
  const kind = typeof span.kind === 'number' && span.kind > INTERNAL ? span.kind : undefined;
  const traceState = textOf(span.traceState);
  const endNs = nanosOf(span.endTimeUnixNano, 'endTimeUnixNano');
  return {
    source: 'span',
    name: textOf(span.name) ?? '',
    timeNs: nanosOf(span.startTimeUnixNano, 'startTimeUnixNano') ?? endNs,
    endNs,
    traceId,
    spanId,
    parentSpanId: idOf(span.parentSpanId, 16, 'parentSpanId'),
    scope,
    attributes: attributesOf(span.attributes),
    status: code || textOf(status?.message) ? { code, message: textOf(status?.message) } : undefined,
    events: events.length ? events.map(eventOf) : undefined,
    rest:
      kind || traceState || links.length
        ? { kind, traceState, links: links.length ? links.map(linkOf) : undefined }
        : undefined,
  };
}

export function logRecord(log: Wire, scope: string | undefined): RecordContent {
  const attributes = attributesOf(log.attributes);
  const [eventName, severityText] = [textOf(log.eventName), textOf(log.severityText)];
  const name = textOf(attributes['event.name']) ?? eventName ?? 'log';
  return {
    source: 'log',
    name,
    timeNs: nanosOf(log.timeUnixNano, 'timeUnixNano') ?? nanosOf(log.observedTimeUnixNano, 'observedTimeUnixNano'),
    traceId: idOf(log.traceId, 32, 'traceId'),
    spanId: idOf(log.spanId, 16, 'spanId'),
    scope,
    attributes,
    body: valueOf(log.body) ?? undefined,
    severity: (typeof log.severityNumber === 'number' && log.severityNumber) || undefined,
    rest: severityText || (eventName && eventName !== name) ? { severityText, eventName } : undefined,
  };
}

function sent(point: Wire, field: string, read: (value: unknown, field: string) => Json): Json | undefined {
  return point[field] == null ? undefined : read(point[field], field);
}

const counts = (value: unknown, field: string): Json => listOf(value, field).map((count) => integerOf(count, field));
const doubles = (value: unknown, field: string): Json => listOf(value, field).map(doubleOf);
const buckets = (value: unknown): Json => ({
  offset: doubleOf((value as Wire).offset ?? 0),
  counts: counts((value as Wire).bucketCounts, 'bucketCounts'),
});
const quantiles = (value: unknown, field: string): Json =>
  listOf(value, field).map((q) => [doubleOf(q?.quantile ?? 0), doubleOf(q?.value ?? 0)]);

export function metricPoints(metric: Wire): readonly Wire[] {
  return listOf(dataOf(metric).data?.dataPoints, 'dataPoints');
}

function dataOf(metric: Wire): { kind?: string; data?: Wire } {
  const kind = METRIC_KINDS.find((name) => metric[name]);
  return { kind, data: kind ? (metric[kind] as Wire) : undefined };
}

export function metricRecord(metric: Wire, point: Wire, scope: string | undefined): RecordContent {
  const { kind, data } = dataOf(metric);
  return {
    source: 'metric',
    name: textOf(metric.name)?.slice(0, MAX_LABEL_LENGTH) ?? '',
    timeNs: nanosOf(point.timeUnixNano, 'timeUnixNano'),
    scope,
    attributes: attributesOf(point.attributes),
    body: {
      kind,
      unit: textOf(metric.unit)?.slice(0, MAX_LABEL_LENGTH),
      temporality: (typeof data?.aggregationTemporality === 'number' && data.aggregationTemporality) || undefined,
      startNs: nanosOf(point.startTimeUnixNano, 'startTimeUnixNano'),
      value: sent(point, 'asDouble', doubleOf) ?? sent(point, 'asInt', integerOf),
      count: sent(point, 'count', integerOf),
      sum: sent(point, 'sum', doubleOf),
      min: sent(point, 'min', doubleOf),
      max: sent(point, 'max', doubleOf),
      bucketCounts: kind === 'histogram' ? counts(point.bucketCounts, 'bucketCounts') : undefined,
      bounds: kind === 'histogram' ? doubles(point.explicitBounds, 'explicitBounds') : undefined,
      scale: sent(point, 'scale', doubleOf),
      zeroCount: sent(point, 'zeroCount', integerOf),
      positive: sent(point, 'positive', buckets),
      negative: sent(point, 'negative', buckets),
      quantiles: kind === 'summary' ? quantiles(point.quantileValues, 'quantileValues') : undefined,
    },
  };
}
