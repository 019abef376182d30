import type { Json, JsonObject } from '../../schema/json';
import type { Source } from '../../schema/turn';

export interface SpanEvent {
  name: string;
  timeNs?: string;
  attributes: JsonObject;
}

/** One span, log, metric point, hook payload or history entry, as it is stored. Ids are lower-case hex. */
export interface RecordContent {
  source: Source;
  /** The span's, event's or metric's name. For a hook or history entry, the vendor in the request's path. */
  name: string;
  /** Exact Unix nanoseconds: a span's start, or when anything else happened. Absent if the sender gave no time. */
  timeNs?: string;
  endNs?: string;
  traceId?: string;
  /** For a log or a hook, the span that it happened in. */
  spanId?: string;
  parentSpanId?: string;
  /** The instrumentation scope's name. */
  scope?: string;
  /** For a hook, the payload. Of a repeated key, the last value is kept. */
  attributes: JsonObject;
  /** A log's body, a metric's data point, or a history entry's `content`. */
  body?: Json;
  severity?: number;
  /** Code 2 is an error. */
  status?: { code: number; message?: string };
  events?: SpanEvent[];
  /** OTLP fields that no adapter reads, such as links and the span kind. */
  rest?: JsonObject;
}

export interface TelemetryRecord extends RecordContent {
  /** A hash of the content and the resource, so a resend has the same id. */
  id: string;
  resource: JsonObject;
  /** `timeNs` in milliseconds. Without `timeNs` it is the first arrival, which says little of the true order. */
  time: number;
  /** `endNs` in milliseconds. */
  end?: number;
}

/** Milliseconds, to the microsecond. */
export function nanosToMillis(nanos: string): number {
  return Number(nanos.slice(0, -3)) / 1000;
}

export function millisToNanos(millis: number): string {
  return `${Math.round(millis * 1000)}000`;
}
