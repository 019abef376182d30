import { PluginPage } from '@grafana/runtime';
import { TextLink } from '@grafana/ui';
import type { ReactElement } from 'react';
import { Navigate, Route, Routes, useLocation } from 'react-router';
import { turnsPath } from '../common/links';
import { Empty } from '../common/states';
import { VendorsProvider } from '../common/vendors';
import { SessionPage } from '../lists/SessionPage';
import { SessionsPage } from '../lists/SessionsPage';
import { TurnsPage } from '../lists/TurnsPage';
import SpendPage from '../spend/SpendPage';
import TurnPage from '../turn/TurnPage';

function NotFound(): ReactElement {
  return (
    <PluginPage pageNav={{ text: 'Page not found' }}>
      <Empty title="Turntree has no page at this address">
        <TextLink href={turnsPath()}>Go to the turns</TextLink>
      </Empty>
    </PluginPage>
  );
}

export function App(): ReactElement {
  const { search } = useLocation();
  return (
    <VendorsProvider>
      <Routes>
        <Route path="turns" element={<TurnsPage />} />
        <Route path="sessions" element={<SessionsPage />} />
        <Route path="sessions/:id" element={<SessionPage />} />
        <Route path="turn/:turnId" element={<TurnPage />} />
        <Route path="turn/:turnId/agent/:agentId" element={<TurnPage />} />
        <Route path="spend" element={<SpendPage />} />
        <Route index element={<Navigate replace to={turnsPath() + search} />} />
        <Route path="*" element={<NotFound />} />
      </Routes>
    </VendorsProvider>
  );
}
