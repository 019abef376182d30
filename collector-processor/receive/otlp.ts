import type { Batch, Resource } from '../pipeline/batch';
import { Intake } from '../pipeline/intake';
import { MAX_LABEL_LENGTH, MAX_REQUEST_RECORDS } from '../record/limits';
import type { RecordContent } from '../record/record';
import type { Redactor } from '../redact/redactor';
import { messageOf } from '../user-error';
import { jsonText, parseJsonObject } from './json-body';
import { decodeMessage, messageType } from './otlp-proto';
import { logRecord, metricPoints, metricRecord, spanRecord } from './otlp-records';
import { attributesOf, BadRecord, listOf, Rounded, textOf, type Wire } from './otlp-values';
import { Refusal, tooMany } from './refusal';

export const SIGNALS = {
  traces: { resources: 'resourceSpans', scopes: 'scopeSpans', items: 'spans', rejected: 'rejectedSpans' },
  logs: { resources: 'resourceLogs', scopes: 'scopeLogs', items: 'logRecords', rejected: 'rejectedLogRecords' },
  metrics: { resources: 'resourceMetrics', scopes: 'scopeMetrics', items: 'metrics', rejected: 'rejectedDataPoints' },
} as const;

export type Signal = keyof typeof SIGNALS;
export type Encoding = 'json' | 'protobuf';

export interface Decoded {
  batch: Batch;
  /** Records that were left out, and why the first was. */
  rejected: number;
  cause?: string;
}

/** Inside a string these quotes would be escaped, so this matches only real fields. */
const WIDE_NUMBER = /("(?:\w{0,16}imeUnixNano|intValue|asInt|count|zeroCount)"\s*:\s*)(-?\d[\d.eE+-]*)/g;

export function decodeOtlp(signal: Signal, encoding: Encoding, body: Buffer, redactor: Redactor): Decoded {
  try {
    if (encoding === 'protobuf') return readRequest(signal, decodeProtobuf(signal, body), redactor);
    const text = jsonText(body);
    try {
      return readRequest(signal, parseJsonObject(text), redactor);
    } catch (error) {
      if (!(error instanceof Rounded)) throw error;
      return readRequest(signal, parseJsonObject(text.replace(WIDE_NUMBER, '$1"$2"')), redactor, true);
    }
  } catch (error) {
    throw error instanceof BadRecord
      ? new Refusal(400, `The body is not an OTLP ${signal} request: ${error.message}.`)
      : error;
  }
}

function decodeProtobuf(signal: Signal, body: Buffer): Wire {
  try {
    return decodeMessage(signal, body);
  } catch (error) {
    throw error instanceof Refusal ? error : new BadRecord(messageOf(error));
  }
}

function readRequest(signal: Signal, request: Wire, redactor: Redactor, quoted = false): Decoded {
  const fields = SIGNALS[signal];
  const intake = new Intake(redactor);
  let [seen, rejected] = [0, 0];
  let cause: string | undefined;

  /** A bad part costs only the records in it. */
  function attempt<Value>(read: () => Value, records: number): Value | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof BadRecord || (quoted && error instanceof Rounded))) throw error;
      rejected += records;
      cause ??= error.message || 'an integer is too large';
      return undefined;
    }
  }

  function add(item: Wire, resource: Resource | undefined, read: (item: Wire) => RecordContent): void {
    if (++seen > MAX_REQUEST_RECORDS) throw tooMany(MAX_REQUEST_RECORDS, 'records');
    const content = resource && attempt(() => read(objectOf(item)), 1);
    if (content) intake.add(content, resource);
    else if (!resource) rejected++;
  }

  for (const group of listOf(request[fields.resources], fields.resources)) {
    const resource = attempt(() => intake.resource(attributesOf((group?.resource as Wire | undefined)?.attributes)), 0);
    for (const scoped of listOf(group?.[fields.scopes], fields.scopes)) {
      const scope = textOf((scoped?.scope as Wire | undefined)?.name)?.slice(0, MAX_LABEL_LENGTH);
      const readItem = (item: Wire): RecordContent => (signal === 'traces' ? spanRecord : logRecord)(item, scope);
      for (const item of listOf(scoped?.[fields.items], fields.items)) {
        if (signal !== 'metrics') add(item, resource, readItem);
        else
          for (const point of attempt(() => metricPoints(objectOf(item)), 1) ?? [])
            add(point, resource, () => metricRecord(item, point, scope));
      }
    }
  }
  return { batch: intake.finish(), rejected, cause };
}

function objectOf(item: unknown): Wire {
  if (typeof item !== 'object' || item === null || Array.isArray(item))
    throw new BadRecord('a record is not an object');
  return item as Wire;
}

/** The reply to an export: empty, or a partial success. */
export function encodeReply(
  signal: Signal,
  encoding: Encoding,
  { rejected, cause }: Omit<Decoded, 'batch'>,
): Uint8Array | string {
  const errorMessage = `${rejected} left out; the first because ${cause}.`;
  if (encoding === 'protobuf')
    return messageType('Reply')
      .encode(rejected ? { partialSuccess: { rejected, errorMessage } } : {})
      .finish();
  return rejected
    ? JSON.stringify({ partialSuccess: { [SIGNALS[signal].rejected]: String(rejected), errorMessage } })
    : '{}';
}
