import { MAX_NESTING } from '../record/limits';
import { messageOf } from '../user-error';
import { Refusal } from './refusal';

/** OTLP spends up to four levels of JSON on each level of a value. */
const MAX_JSON_DEPTH = 16 * MAX_NESTING;
/** Smaller bodies cannot nest deep enough to cost much, and their values are checked after parsing. */
const SCAN_FROM_BYTES = 1 << 20;
const [QUOTE, BACKSLASH] = [0x22, 0x5c];

const decoder = new TextDecoder();

function nestsTooDeep(bytes: Uint8Array): boolean {
  for (let i = 0, depth = 0; i < bytes.length; i++) {
    const byte = bytes[i]! | 0x20;
    if (bytes[i] === QUOTE) for (i++; i < bytes.length && bytes[i] !== QUOTE; i++) i += Number(bytes[i] === BACKSLASH);
    else if (byte === 0x7b && ++depth > MAX_JSON_DEPTH) return true;
    else if (byte === 0x7d) depth--;
  }
  return false;
}

/** The text of a JSON body, without a byte-order mark. */
export function jsonText(body: Uint8Array): string {
  if (body.length > SCAN_FROM_BYTES && nestsTooDeep(body)) {
    throw new Refusal(400, `The body is nested more than ${MAX_JSON_DEPTH} levels deep.`);
  }
  return decoder.decode(body);
}

export function parseJsonObject(text: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Refusal(400, `The body is not JSON: ${messageOf(error)}`);
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw new Refusal(400, 'The body is not a JSON object.');
  return value as Record<string, unknown>;
}
