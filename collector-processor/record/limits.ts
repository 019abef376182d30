import type { Json } from '../../schema/json';

/** A request body, after decompression. */
export const MAX_BODY_BYTES = 64 * 2 ** 20;
/** Levels of lists and maps inside one value. */
export const MAX_NESTING = 64;
/** Longer strings are cut, and end with a note that says so. */
export const MAX_STRING_LENGTH = 2 ** 20;

export function nestsDeeperThan(value: Json | undefined, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  return (Array.isArray(value) ? value : Object.values(value)).some((item) => nestsDeeperThan(item, levels - 1));
}
