import { MAX_NESTING, MAX_REQUEST_OBJECTS } from '../record/limits';
import { messageOf } from '../user-error';
import { Refusal, tooMany } from './refusal';

/** OTLP spends up to four levels of JSON on each level of a value. */
const MAX_JSON_DEPTH = 16 * MAX_NESTING;
/** Smaller bodies cannot nest deep enough to cost much, and their values are checked after parsing. */
const SCAN_FROM_BYTES = 2 << 20;
const [QUOTE, BACKSLASH, OPEN, CLOSE] = [0x22, 0x5c, 0x7b, 0x7d];

const decoder = new TextDecoder();

/** Refuses a body that would take far more memory to parse than to send. */
function checkShape(bytes: Uint8Array): void {
  for (let i = 0, depth = 0, objects = 0; i < bytes.length; i++) {
    // Square and curly brackets differ in this bit alone.
    const bracket = bytes[i]! | 0x20;
    if (bytes[i] === QUOTE) {
      for (i++; i < bytes.length && bytes[i] !== QUOTE; i++) if (bytes[i] === BACKSLASH) i++;
    } else if (bracket === OPEN) {
      if (++depth > MAX_JSON_DEPTH)
        throw new Refusal(400, `The body is nested more than ${MAX_JSON_DEPTH} levels deep.`);
      if (++objects > MAX_REQUEST_OBJECTS) throw tooMany(MAX_REQUEST_OBJECTS, 'objects and lists');
    } else if (bracket === CLOSE) {
      depth--;
    }
  }
}

/** The text of a JSON body, without a byte-order mark. */
export function jsonText(body: Uint8Array): string {
  if (body.length > SCAN_FROM_BYTES) checkShape(body);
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
