import type { Usage } from './observation';

/**
 * For figures whose `input` includes the cache. An input smaller than its cache cannot include it, and is left alone.
 * Undefined if there is no figure at all.
 */
export function withoutCachedInput(usage: Usage): Usage | undefined {
  const { input, output, cacheRead, cacheWrite } = usage;
  if ((input ?? output ?? cacheRead ?? cacheWrite) === undefined) return undefined;
  const cached = (cacheRead ?? 0) + (cacheWrite ?? 0);
  return input !== undefined && input >= cached ? { ...usage, input: input - cached } : usage;
}
