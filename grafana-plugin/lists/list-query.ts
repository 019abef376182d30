import { TURN_FILTERS, type TurnFilters } from '../../schema/api';
import { useLoaded, type Query } from '../common/api';
import { withParams, type Params } from '../common/params';
import { resolveTimeRange, useTimeRange } from '../common/time-range';
import { updateUrl } from '../common/url-state';

export const PAGE_SIZE = 50;
export const REFRESH_MS = 3000;

export function filtersIn(params: URLSearchParams): TurnFilters {
  return Object.fromEntries(TURN_FILTERS.map((name) => [name, params.getAll(name)]));
}

/** Changes what the list shows, and so goes back to its first page. */
export function narrow(changes: Params, options?: { replace?: boolean }): void {
  updateUrl({ ...changes, cursor: null }, options);
}

/** Asks for `path` within the URL's time range, again and again. A relative range moves on with the clock. */
export function useInTimeRange<T>(path: string, params: Params, refreshMs = REFRESH_MS): Query<T> {
  const { raw, timeZone } = useTimeRange();
  return useLoaded(
    withParams(path, { ...params, ...raw, timeZone }),
    (api, signal) => {
      const { from, to } = resolveTimeRange(raw, timeZone);
      // An agent whose clock is ahead of the browser's still shows at once.
      return api.get<T>(path, { ...params, from: Math.max(0, from), to: raw.to === 'now' ? null : to }, signal);
    },
    { refreshMs, keepPrevious: true, remember: true },
  );
}
