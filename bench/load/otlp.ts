// Reads OTLP requests of either encoding, and turns JSON into protobuf.
import { messageType } from '../../collector-processor/receive/otlp-proto';
import type { Request } from '../../tests/support/recordings';
import type { Load } from './load';

const ID_FIELDS = ['traceId', 'spanId', 'parentSpanId'];

const typeOf = ({ path }: Request) => messageType(path.split('/').at(-1) as 'traces' | 'logs' | 'metrics');

export const isJson = ({ headers }: Request) => headers['content-type'] === 'application/json';

export function decoded(request: Request) {
  return isJson(request) ? JSON.parse(String(request.body)) : typeOf(request).decode(request.body as Buffer);
}

function pointsOf(metric) {
  const data = metric.sum ?? metric.gauge ?? metric.histogram ?? metric.exponentialHistogram ?? metric.summary;
  return data?.dataPoints ?? [];
}

/** The spans, logs or data points of a decoded request. */
export function itemsOf({ resourceSpans, resourceLogs, resourceMetrics }: Record<string, never[]>) {
  return (resourceSpans ?? resourceLogs ?? resourceMetrics)
    .flatMap(({ scopeSpans, scopeLogs, scopeMetrics }) => scopeSpans ?? scopeLogs ?? scopeMetrics)
    .flatMap(({ spans, logRecords, metrics }) => spans ?? logRecords ?? metrics.flatMap(pointsOf));
}

function asProtobuf(request: Request): Request {
  const [type, message] = [typeOf(request), decoded(request)];
  for (const item of itemsOf(message)) for (const field of ID_FIELDS) item[field] &&= Buffer.from(item[field], 'hex');
  const body = Buffer.from(type.encode(message).finish());
  return { path: request.path, headers: { 'content-type': 'application/x-protobuf' }, body };
}

export const inProtobuf = (load: Load): Load => ({ ...load, requests: load.requests.map(asProtobuf) });
