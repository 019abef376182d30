import type { ReactElement } from 'react';
import { Navigate, Route, Routes } from 'react-router';
import { turnsPath } from '../common/links';
import { VendorsProvider } from '../common/vendors';
import SpendPage from '../spend/SpendPage';
import TurnPage from '../turn/TurnPage';

export function App(): ReactElement {
  return (
    <VendorsProvider>
      <Routes>
        <Route path="turn/:turnId" element={<TurnPage />} />
        <Route path="turn/:turnId/agent/:agentId" element={<TurnPage />} />
        <Route path="spend" element={<SpendPage />} />
        <Route index element={<Navigate replace to={turnsPath()} />} />
      </Routes>
    </VendorsProvider>
  );
}
