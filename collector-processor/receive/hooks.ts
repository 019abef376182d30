// Hook payloads and imported history: JSON that is the vendor's own.
import type { JsonObject } from '../../schema/json';
import type { Batch, Resource } from '../pipeline/batch';
import { Intake } from '../pipeline/intake';
import { entry } from '../record/collections';
import { MAX_NESTING, MAX_REQUEST_RECORDS, nestsDeeperThan } from '../record/limits';
import { millisToNanos } from '../record/record';
import { asNumber, asObject, asString, parseEmbedded } from '../record/values';
import type { Redactor } from '../redact/redactor';
import { CONTEXT_ATTRIBUTES } from '../vendors/context';
import { jsonText, parseJsonObject } from './json-body';
import type { Decoded } from './otlp';
import { Refusal, tooMany } from './refusal';

const TRACEPARENT = /^[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-/;
const LAST_MILLISECOND = 2 ** 63 / 1e6;

/** Our own hook adds who ran the agent, and where. It is stored as OTLP would carry it. */
function resourceOf(added: JsonObject | undefined): JsonObject {
  const resource: JsonObject = {};
  if (added) for (const [field, [name]] of Object.entries(CONTEXT_ATTRIBUTES)) resource[name] = asString(added[field]);
  return resource;
}

function nanosOf(millis: unknown): string | undefined {
  const time = asNumber(millis);
  return time !== undefined && time >= 1 && time < LAST_MILLISECOND ? millisToNanos(time) : undefined;
}

export function decodeHook(
  vendor: string,
  body: Buffer,
  headers: { time?: string; traceparent?: string },
  redactor: Redactor,
): Batch {
  const payload = parseJsonObject(jsonText(body)) as JsonObject;
  if (nestsDeeperThan(payload, MAX_NESTING))
    throw new Refusal(400, `The payload is nested more than ${MAX_NESTING} levels deep.`);
  const timeNs = nanosOf(headers.time);
  if (headers.time && !timeNs && headers.time !== '0')
    throw new Refusal(400, 'The header x-turntree-time is not a time in Unix milliseconds.');

  const intake = new Intake(redactor);
  const resource = intake.resource(resourceOf(asObject(payload.turntree)));
  if (payload.turntree) payload.turntree = undefined;
  const [, traceId, spanId] = TRACEPARENT.exec(headers.traceparent?.toLowerCase() ?? '') ?? [];
  intake.add({ source: 'hook', name: vendor, timeNs, traceId, spanId, attributes: payload }, resource);
  return intake.finish();
}

/** One `HistoryEntry` a line. A bad line costs only itself. */
export function decodeHistory(vendor: string, body: Buffer, redactor: Redactor): Decoded {
  const intake = new Intake(redactor);
  const resources = new Map<string | undefined, Resource>();
  const badLines: number[] = [];
  const lines = jsonText(body).split('\n', MAX_REQUEST_RECORDS + 2);
  if (lines.length > MAX_REQUEST_RECORDS + 1) throw tooMany(MAX_REQUEST_RECORDS, 'lines');
  lines.forEach((line, i) => {
    if (!line.trim()) return;
    const sent = asObject(parseEmbedded(line));
    const [attributes, timeNs] = [asObject(sent?.facts), nanosOf(sent?.time)];
    if (!sent || !attributes || !timeNs || nestsDeeperThan(sent, MAX_NESTING)) return void badLines.push(i + 1);
    const resource = entry(resources, JSON.stringify(sent.turntree), () =>
      intake.resource(resourceOf(asObject(sent.turntree))),
    );
    intake.add({ source: 'history', name: vendor, timeNs, attributes, body: sent.content }, resource);
  });
  return {
    batch: intake.finish(),
    rejected: badLines.length,
    cause: badLines.length ? `line ${badLines[0]} is not a history entry` : undefined,
  };
}
