import { getThemeById, ThemeContext } from '@grafana/data';
import { config, locationService } from '@grafana/runtime';
import { useSyncExternalStore, type ReactElement, type ReactNode } from 'react';
import { THEME_KEY, type ThemeName } from './boot';

const changes = new EventTarget();

export function setTheme(name: ThemeName): void {
  config.theme2 = getThemeById(name);
  localStorage.setItem(THEME_KEY, name);
  if (locationService.getSearch().has('theme')) locationService.partial({ theme: name }, true);
  changes.dispatchEvent(new Event('change'));
}

function subscribe(listener: () => void): () => void {
  changes.addEventListener('change', listener);
  return () => changes.removeEventListener('change', listener);
}

export function Themed({ children }: { children: ReactNode }): ReactElement {
  const theme = useSyncExternalStore(subscribe, () => config.theme2);
  return <ThemeContext.Provider value={theme}>{children}</ThemeContext.Provider>;
}
