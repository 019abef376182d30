// Grafana's packages read these globals as they load, so this module is imported before them.
export type ThemeName = 'dark' | 'light';

export const THEME_KEY = 'turntree.theme';

function startingTheme(): ThemeName {
  const chosen = new URLSearchParams(location.search).get('theme') ?? localStorage.getItem(THEME_KEY);
  if (chosen === 'dark' || chosen === 'light') return chosen;
  return matchMedia('(prefers-color-scheme: light)').matches ? 'light' : 'dark';
}

// The server gives a relative base, which holds under any sub-path. It must not move with the page's URL.
const appUrl = document.baseURI;
document.querySelector('base')!.href = appUrl;

Object.assign(window, {
  __grafana_public_path__: `${appUrl}public/`,
  grafanaBootData: {
    settings: { featureToggles: {}, appUrl, appSubUrl: new URL(appUrl).pathname.slice(0, -1) },
    user: { theme: startingTheme(), timezone: 'browser', orgRole: 'Viewer', isSignedIn: true },
    navTree: [],
    assets: { dark: '', light: '' },
  },
});
