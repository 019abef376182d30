// Typed reads of values that came from outside. Each gives undefined for anything else.
import type { Json, JsonObject } from '../../schema/json';
import { MAX_REQUEST_OBJECTS } from './limits';

/** A string that is not empty. */
export function asString(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** Agents often send numbers as strings. */
export function asNumber(value: unknown): number | undefined {
  const number = typeof value === 'string' && value !== '' ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

/** A whole number that is not negative, such as a token count. */
export function asCount(value: unknown): number | undefined {
  const number = asNumber(value);
  return number !== undefined && number >= 0 && Number.isSafeInteger(number) ? number : undefined;
}

export function asBoolean(value: unknown): boolean | undefined {
  if (value === true || value === 'true') return true;
  return value === false || value === 'false' ? false : undefined;
}

export function asObject(value: unknown): JsonObject | undefined {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as JsonObject) : undefined;
}

export function asArray(value: unknown): Json[] | undefined {
  return Array.isArray(value) ? value : undefined;
}

/** Parsing these would take far more memory than sending them did. */
function hasTooManyBrackets(text: string): boolean {
  if (text.length <= 2 * MAX_REQUEST_OBJECTS) return false;
  let brackets = 0;
  for (const opening = /[[{]/g; brackets <= MAX_REQUEST_OBJECTS && opening.test(text);) brackets++;
  return brackets > MAX_REQUEST_OBJECTS;
}

/** JSON that was sent inside a string. A value that is not a string is returned as it is. */
export function parseEmbedded(value: Json | undefined): Json | undefined {
  if (typeof value !== 'string') return value;
  if (hasTooManyBrackets(value)) return undefined;
  try {
    return JSON.parse(value) as Json;
  } catch {
    return undefined;
  }
}
