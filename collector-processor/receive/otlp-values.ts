// Reads OTLP's scalar types from parsed JSON and from decoded protobuf alike. A bad value throws `BadRecord`.
import type { Json, JsonObject } from '../../schema/json';
import { MAX_NESTING } from '../record/limits';

/** A part of a request, in either encoding. Nothing about it has been checked. */
export type Wire = Record<string, unknown>;

export class BadRecord extends Error {}

/** JSON.parse has rounded a 64-bit number, and the body must be parsed again with such numbers quoted. */
export class Rounded extends Error {}

interface Long {
  low: number;
  high: number;
  unsigned: boolean;
}

export function listOf(value: unknown, field: string): readonly Wire[] {
  if (value === undefined || value === null) return [];
  if (!Array.isArray(value)) throw new BadRecord(`${field} is not a list`);
  return value as Wire[];
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

function isLong(value: unknown): value is Long {
  return (
    typeof (value as Long | null)?.high === 'number' &&
    Number.isInteger((value as Long).low) &&
    Number.isInteger((value as Long).high)
  );
}

/** The exact digits of a 64-bit integer. */
function digitsOf(value: unknown, field: string): string {
  if (typeof value === 'string' && /^-?\d{1,20}$/.test(value)) return value[0] === '0' ? String(BigInt(value)) : value;
  if (isLong(value))
    return String((BigInt(value.unsigned ? value.high >>> 0 : value.high) << 32n) | BigInt(value.low >>> 0));
  const number = typeof value === 'string' && value.trim() ? Number(value) : value;
  if (!Number.isInteger(number) || Math.abs(number as number) >= 2 ** 64)
    throw new BadRecord(`${field} is not a 64-bit integer`);
  if (typeof value === 'number' && !Number.isSafeInteger(value)) throw new Rounded();
  return String(BigInt(number as number));
}

/** A number where that is exact, else its digits. */
export function integerOf(value: unknown, field: string): number | string {
  if (Number.isSafeInteger(value)) return value as number;
  const digits = digitsOf(value, field);
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : digits;
}

/** Zero means that the sender has no time to give. */
export function nanosOf(value: unknown, field: string): string | undefined {
  if (value === undefined || value === null) return undefined;
  const digits = digitsOf(value, field);
  if (digits.startsWith('-')) throw new BadRecord(`${field} is negative`);
  return digits === '0' ? undefined : digits;
}

const LOWER_HEX = /^[0-9a-f]*[1-9a-f]0*$/;

/** An empty or all-zero id is no id. */
export function idOf(value: unknown, digits: number, field: string): string | undefined {
  if (typeof value === 'string' && value.length === digits && LOWER_HEX.test(value)) return value;
  if (value === undefined || value === null || (value as string).length === 0) return undefined;
  const hex = Buffer.isBuffer(value) ? value.toString('hex') : typeof value === 'string' ? value.toLowerCase() : '';
  if (hex.length !== digits || /[^0-9a-f]/.test(hex)) throw new BadRecord(`${field} is not ${digits} hex digits`);
  return LOWER_HEX.test(hex) ? hex : undefined;
}

/** JSON has no NaN or Infinity, so they stay words. */
export function doubleOf(value: unknown): number | string {
  const number = typeof value === 'number' || typeof value === 'string' ? Number(value) : NaN;
  return Number.isFinite(number) ? number : String(number);
}

export function valueOf(any: unknown, depth = 0): Json {
  if (typeof any !== 'object' || any === null) return null;
  const value = any as Wire;
  if (typeof value.stringValue === 'string') return value.stringValue;
  if (value.intValue != null) return integerOf(value.intValue, 'intValue');
  if (typeof value.boolValue === 'boolean') return value.boolValue;
  if (value.doubleValue != null) return doubleOf(value.doubleValue);
  if (depth >= MAX_NESTING) throw new BadRecord(`a value is nested more than ${MAX_NESTING} levels deep`);
  if (value.arrayValue)
    return listOf((value.arrayValue as Wire).values, 'arrayValue').map((item) => valueOf(item, depth + 1));
  if (value.kvlistValue) return attributesOf((value.kvlistValue as Wire).values, depth + 1);
  return Buffer.isBuffer(value.bytesValue) ? value.bytesValue.toString('base64') : (textOf(value.bytesValue) ?? null);
}

export function attributesOf(pairs: unknown, depth = 0): JsonObject {
  const attributes: JsonObject = {};
  for (const pair of listOf(pairs, 'attributes')) {
    const key = pair?.key;
    if (typeof key !== 'string') continue;
    const value = valueOf(pair.value, depth);
    if (key === '__proto__') Object.defineProperty(attributes, key, { value, enumerable: true, configurable: true });
    else attributes[key] = value;
  }
  return attributes;
}
