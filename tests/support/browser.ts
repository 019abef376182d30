import { readFileSync } from 'node:fs';
import { chromium, type Browser, type Page } from 'playwright-core';
import { findChromium } from '../../scripts/find-chromium.cjs';
import { VIEWER_TOKEN } from './collector';

export const APP = '/a/turntree-agents-app';

/** What `startCollector` or `startGrafanaLookAlike` returns. */
interface Site {
  url: string;
  viewerToken?: string;
}

interface ViewerOptions {
  theme?: 'dark' | 'light';
  viewport?: { width: number; height: number };
  /** Problems that the test brings about on purpose, such as `/404/`. */
  allow?: RegExp;
}

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
  });
}

/**
 * Opens `path` under the app, such as `turns?q=x`, signed in. `problems` gathers console errors, exceptions, failed
 * requests, dialogs and requests to other hosts. `window.turntreeHost` is described in grafana-plugin/host/handle.tsx.
 */
export async function openViewer(browser: Browser, site: Site, path = 'turns', options: ViewerOptions = {}) {
  const { theme = 'dark', viewport = { width: 1366, height: 768 }, allow } = options;
  const page = await browser.newPage({
    viewport,
    colorScheme: theme,
    locale: 'en-US',
    timezoneId: 'UTC',
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  page.setDefaultTimeout(30_000);
  const problems: string[] = [];
  const report = (problem: string) => allow?.test(problem) || problems.push(problem);
  page.on('console', (message) => message.type() === 'error' && report(`${message.text()} ${message.location().url}`));
  page.on('pageerror', (error) => report(error.stack ?? error.message));
  page.on('response', (reply) => reply.status() >= 400 && report(`${reply.status()} ${reply.url()}`));
  page.on(
    'request',
    (sent) => /^http/.test(sent.url()) && !sent.url().startsWith(site.url) && report(`Requested ${sent.url()}`),
  );
  page.on('dialog', (dialog) => {
    report(`Dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });

  await page.request.get(`${site.url}/login?token=${site.viewerToken ?? VIEWER_TOKEN}`, { maxRedirects: 0 });
  await page.goto(`${site.url}${APP}/${path}`);
  await page
    .getByRole('navigation', { name: 'Main' })
    .waitFor()
    .catch((error) => {
      throw new Error(`The viewer did not start: ${problems.join('\n')}`, { cause: error });
    });
  return { page, problems };
}

/** Gives a test file one browser, and a function that opens pages in it. A page with any problem fails its test. */
export function useBrowser(): (site: Site, path?: string, options?: ViewerOptions) => Promise<Page> {
  let browser: Browser;
  const opened = [];
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterEach(async () => {
    const viewers = opened.splice(0);
    const problems = viewers.flatMap((viewer) => viewer.problems);
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(problems).toEqual([]);
  });
  afterAll(() => browser?.close());
  return async (...args) => {
    opened.push(await openViewer(browser, ...args));
    return opened.at(-1).page;
  };
}

/** What axe finds wrong with the page for keyboard and screen reader users. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  await page.evaluate(readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8'));
  const { violations } = await page.evaluate(() =>
    window.axe.run({ runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'] }),
  );
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}
