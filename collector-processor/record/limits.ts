import type { Json } from '../../schema/json';

/** A request body, after decompression. */
export const MAX_BODY_BYTES = 64 * 2 ** 20;
/** Levels of lists and maps inside one value. */
export const MAX_NESTING = 64;
/** Longer strings are cut, and end with a note that says so. */
export const MAX_STRING_LENGTH = 2 ** 20;

/** Records in one request. */
export const MAX_REQUEST_RECORDS = 200_000;
/** Objects and lists in one request. Each takes far more memory than the two bytes that can send it. */
export const MAX_REQUEST_OBJECTS = 4_000_000;
/** Records of one session that go into its trees. */
export const MAX_SESSION_FACTS = 500_000;
/** A user, team, repository, branch, scope or metric name. */
export const MAX_LABEL_LENGTH = 256;

export function nestsDeeperThan(value: Json | undefined, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  return (Array.isArray(value) ? value : Object.values(value)).some((item) => nestsDeeperThan(item, levels - 1));
}
