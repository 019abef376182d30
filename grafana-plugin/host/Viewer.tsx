import type { AppPlugin } from '@grafana/data';
import { config, locationService } from '@grafana/runtime';
import { ErrorBoundaryAlert, GlobalStyles, PortalContainer } from '@grafana/ui';
import type { ReactElement } from 'react';
import { Navigate, Route, Routes, useLocation } from 'react-router';
import { APP_ROOT, turnsPath } from '../common/links';
import { LocationRouter } from './router';
import { Themed } from './theme';
import { TopBar } from './TopBar';

function AppRoot({ app: { root, meta } }: { app: AppPlugin }): ReactElement {
  const Root = root!;
  const { pathname } = useLocation();
  const query = locationService.getSearchObject();
  return (
    <ErrorBoundaryAlert dependencies={[pathname]}>
      <Root meta={meta} path={pathname} basename={config.appSubUrl + pathname} query={query} onNavChanged={() => {}} />
    </ErrorBoundaryAlert>
  );
}

export function Viewer({ app }: { app: AppPlugin }): ReactElement {
  return (
    <Themed>
      <LocationRouter>
        <GlobalStyles />
        <TopBar />
        <Routes>
          <Route path={`${APP_ROOT}/*`} element={<AppRoot app={app} />} />
          <Route path="*" element={<Navigate replace to={turnsPath() + location.search} />} />
        </Routes>
        <PortalContainer />
      </LocationRouter>
    </Themed>
  );
}
