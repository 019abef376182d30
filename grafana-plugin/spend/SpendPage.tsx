import { PluginPage } from '@grafana/runtime';
import type { ReactElement } from 'react';

export default function SpendPage(): ReactElement {
  return <PluginPage>Spend</PluginPage>;
}
