import { PluginPage } from '@grafana/runtime';
import type { ReactElement } from 'react';

export default function TurnPage(): ReactElement {
  return <PluginPage />;
}
