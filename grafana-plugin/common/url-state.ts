import { locationService } from '@grafana/runtime';
import { useMemo } from 'react';
import { useLocation } from 'react-router';
import { changedParams, type Params } from './params';

/** Sets parameters of the URL; null, false or empty removes one. Back undoes the change, unless it is a `replace`. */
export function updateUrl(changes: Params, { replace = false } = {}): void {
  const { pathname, search } = locationService.getLocation();
  const next = String(changedParams(search, changes));
  if (next === String(new URLSearchParams(search))) return;
  locationService[replace ? 'replace' : 'push']({ pathname, search: next });
}

/** The view's state, which lives in the URL so that it can be shared. */
export function useUrlState(): [URLSearchParams, typeof updateUrl] {
  const { search } = useLocation();
  return [useMemo(() => new URLSearchParams(search), [search]), updateUrl];
}
