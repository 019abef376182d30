// Builds OTLP/JSON requests.
import type { Request } from './recordings';

export function anyValue(value) {
  if (typeof value === 'string') return { stringValue: value };
  if (typeof value === 'boolean') return { boolValue: value };
  if (typeof value === 'number') return Number.isInteger(value) ? { intValue: value } : { doubleValue: value };
  return Array.isArray(value)
    ? { arrayValue: { values: value.map(anyValue) } }
    : { kvlistValue: { values: keyValues(value) } };
}

export function keyValues(attributes: object) {
  return Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({ key, value: anyValue(value) }));
}

export const nanos = (millis: number) => `${Math.round(millis)}000000`;

export function jsonRequest(path: string, body: object): Request {
  return { path, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
}

export function spansRequest(spans: object[], resource: object = { 'service.name': 'test' }): Request {
  return jsonRequest('/v1/traces', {
    resourceSpans: [{ resource: { attributes: keyValues(resource) }, scopeSpans: [{ spans }] }],
  });
}

export function logsRequest(logRecords: object[], resource: object = { 'service.name': 'test' }): Request {
  return jsonRequest('/v1/logs', {
    resourceLogs: [{ resource: { attributes: keyValues(resource) }, scopeLogs: [{ logRecords }] }],
  });
}

/** A Claude Code log event. */
export function claudeLog(session: string, name: string, time: number, attributes: object = {}) {
  return {
    timeUnixNano: nanos(time),
    attributes: keyValues({ 'session.id': session, 'event.name': name, ...attributes }),
  };
}

export const CLAUDE = { 'service.name': 'claude-code', 'service.version': '2.1.358' };
