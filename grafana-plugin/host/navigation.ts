import type { PluginInclude } from '@grafana/data';
import { useLocation } from 'react-router';
import { APP_ID } from '../common/ids';
import { metaOf } from './plugins';

export const appMeta = metaOf(APP_ID);
export const sections = appMeta.includes!.filter((include) => include.addToNav);

/** The entry of the menu that the page is under. */
export function useSection(): PluginInclude | undefined {
  const { pathname } = useLocation();
  return sections.find(({ path }) => pathname.startsWith(path!)) ?? sections[0];
}
