import { locationUtil } from '@grafana/data';
import { locationService, LocationServiceProvider } from '@grafana/runtime';
import { useLayoutEffect, useSyncExternalStore, type ReactElement, type ReactNode } from 'react';
import { Router } from 'react-router';

const history = locationService.getHistory();

/** React Router on `locationService`'s history, as in Grafana. */
export function LocationRouter({ children }: { children: ReactNode }): ReactElement {
  const location = useSyncExternalStore(history.listen, locationService.getLocation);
  useLayoutEffect(() => {
    if (history.action === 'PUSH') window.scrollTo({ top: 0 });
  }, [location.pathname]);
  return (
    <LocationServiceProvider service={locationService}>
      <Router location={location} navigator={history}>
        {children}
      </Router>
    </LocationServiceProvider>
  );
}

/** Grafana follows a plain anchor to one of its own pages without loading the document again. */
export function followLinksInPage(): void {
  document.addEventListener('click', (event) => {
    const anchor = (event.target as Element).closest('a');
    const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!anchor || anchor.target || anchor.hasAttribute('download') || modified || event.defaultPrevented) return;
    const path = locationUtil.stripBaseFromUrl(anchor.href);
    if (!path.startsWith('/a/')) return;
    event.preventDefault();
    locationService.push(path);
  });
}
