import { locationService } from '@grafana/runtime';
import { useEffect, useState } from 'react';
import { useLocation } from 'react-router';
import { updateUrl } from '../../common/url-state';
import { DEFAULT_VIEW, fromList, listOf, type ChangeView, type View } from './view';

/** Browsers refuse rapid changes of history, so a held key or typing reaches the URL only once it pauses. */
const SETTLE_MS = 150;

function readView(search: string): View {
  const params = new URLSearchParams(search);
  const view = Object.fromEntries(
    Object.keys(DEFAULT_VIEW).map((name) => [name, fromList(params.getAll(name))]),
  ) as View;
  // A link that names only a span means that span's row.
  return view.span && !view.tab ? { ...view, tab: 'waterfall' } : view;
}

function writeView(change: Partial<View>, replace: boolean): void {
  updateUrl(Object.fromEntries(Object.entries(change).map(([name, value]) => [name, listOf(value)])), { replace });
}

function placeNow(): string {
  const { key, pathname, search } = locationService.getLocation();
  return `${key} ${pathname}${search}`;
}

/** The view that the URL describes, with changes that are on their way to it. */
export function useUrlView(): [View, ChangeView] {
  // The router only says when to draw again: it lags the URL, and a change made meanwhile would be dropped as stale.
  useLocation();
  const { pathname, search } = locationService.getLocation();
  const place = placeNow();
  const [draft, setDraft] = useState<{ place: string; change: Partial<View> }>();
  const pending = draft?.place === place ? draft.change : undefined;
  if (draft && !pending) setDraft(undefined);

  useEffect(() => {
    if (!pending) return;
    const timer = setTimeout(
      () => locationService.getLocation().pathname === pathname && writeView(pending, true),
      SETTLE_MS,
    );
    return () => clearTimeout(timer);
  }, [pending, pathname]);

  const view = { ...readView(search), ...pending };
  const changeView: ChangeView = (wanted, history) => {
    const change = { tab: view.tab, ...wanted };
    const now = placeNow();
    if (!history) return setDraft((last) => ({ place: now, change: { ...last?.change, ...change } }));
    if (pending) writeView(pending, true);
    setDraft(undefined);
    writeView(change, history === 'replace');
  };
  return [view, changeView];
}
