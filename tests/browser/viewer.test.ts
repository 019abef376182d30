import { once } from 'node:events';
import { get } from 'node:http';
import { accessibilityFaults, APP, useBrowser } from '../support/browser';
import { startCollector, VIEWER_TOKEN } from '../support/collector';
import { startGrafanaLookAlike } from '../support/grafana-look-alike';
import { loadRecording } from '../support/recordings';

const MODULE = '/public/plugins/turntree-agents-app/module.js';
const TURNS = 'turns?from=0&to=now';

const open = useBrowser();
let collector;

beforeAll(async () => {
  collector = await startCollector();
  await collector.ingest(loadRecording('claude-code/02').requests);
});
afterAll(() => collector?.stop());

describe('serving', () => {
  test.each(['/', `${APP}/turns`, MODULE, '/public/build/main.js'])('%s needs the viewer token', async (path) => {
    expect((await fetch(collector.url + path)).status).toBe(401);
    expect((await collector.fetch(path)).status).toBe(200);
  });

  test('the page allows no inline script, no remote content and no framing', async () => {
    const policy = (await collector.fetch('/')).headers.get('content-security-policy').split('; ');
    expect(policy).toEqual(
      expect.arrayContaining(["default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"]),
    );
  });

  test('code is compressed, and not sent again while it is unchanged', async () => {
    const first = await collector.fetch(MODULE);
    expect(first.headers.get('content-encoding')).toBe('gzip');
    const plain = await collector.fetch(MODULE, { headers: { 'accept-encoding': 'identity' } });
    expect(plain.headers.get('content-encoding')).toBeNull();
    expect(await plain.text()).toBe(await first.text());
    const again = await collector.fetch(MODULE, { headers: { 'if-none-match': first.headers.get('etag') } });
    expect(again.status).toBe(304);
  });

  test.each([
    '/public/../../../../package.json',
    '/public/%2e%2e/%2e%2e/%2e%2e/%2e%2e/package.json',
    '/public/plugins/turntree-agents-app/..%2f..%2fpackage.json',
    '/public/plugins/turntree-agents-app/..\\..\\package.json',
    '/public/plugins/constructor/module.js',
    '/public/build/main.js%00.js',
    '/public/build',
  ])('%s is not found', async (path) => {
    const [reply] = await once(
      get(collector.url, { path, headers: { authorization: `Bearer ${VIEWER_TOKEN}` } }),
      'response',
    );
    expect(reply.resume().statusCode).toBe(404);
  });
});

test('someone who is signed out is told how to sign in, and can', async () => {
  const page = await open(collector, TURNS, { allow: /401/ });
  await page.getByRole('table').waitFor();
  await page.context().clearCookies();
  await page.getByText('You are signed out').waitFor();
  await page.reload();
  await page.getByText('turntree open').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByLabel('Viewer token').fill('wrong');
  await page.keyboard.press('Enter');
  await page.getByText('That token is wrong').waitFor();
  await page.getByLabel('Viewer token').fill(VIEWER_TOKEN);
  await page.keyboard.press('Enter');
  await page.getByRole('table', { name: 'Turns' }).waitFor();
  expect(page.url()).toBe(`${collector.url}${APP}/${TURNS}`);
});

test('signing in leads only to pages of the app, and the form holds them as text', async () => {
  const login = (token, next) =>
    fetch(`${collector.url}/login?${new URLSearchParams({ token, next })}`, { redirect: 'manual' });
  for (const next of [
    '//example.com',
    'https://example.com/a/',
    '/a/../..//example.com',
    '/\\example.com',
    '/api/v1/turns',
  ]) {
    expect((await login(VIEWER_TOKEN, next)).headers.get('location')).toBe('./');
  }
  expect((await login(VIEWER_TOKEN, '/a/x?q=ü\r\ny')).headers.get('location')).toBe('./a/x?q=%C3%BCy');
  expect(await (await login('wrong', '/a/"><img>?"><img>')).text()).not.toContain('<img');
});

test('the theme follows the system, the switch and the URL', async () => {
  const page = await open(collector, TURNS, { theme: 'light' });
  await page.getByRole('button', { name: 'Switch to the dark theme' }).click();
  await page.reload();
  await page.getByRole('button', { name: 'Switch to the light theme' }).waitFor();
  const background = () => page.locator('main').evaluate((main) => getComputedStyle(main).backgroundColor);
  expect(await background()).not.toBe('rgb(255, 255, 255)');
  await page.goto(`${collector.url}/?theme=light`);
  expect(await background()).toBe('rgb(255, 255, 255)');
});

test('an unknown page leads back to the turns', async () => {
  const page = await open(collector, 'nowhere');
  await page.getByRole('link', { name: 'Go to the turns' }).click();
  await page.getByRole('table', { name: 'Turns' }).waitFor();
});

test("behind Grafana's proxy, a wrong token and a collector that is down are each named, and the list recovers", async () => {
  const grafana = await startGrafanaLookAlike(collector);
  const gone = await startGrafanaLookAlike(collector);
  await gone.stop();
  try {
    grafana.dataSource.token = 'wrong';
    const page = await open(grafana, TURNS, { allow: /400|502/ });
    await page.getByText("The collector refused the data source's token").waitFor();
    Object.assign(grafana.dataSource, { token: VIEWER_TOKEN, url: gone.url });
    await page.getByRole('button', { name: 'Try again' }).click();
    await page.getByText('The collector cannot be reached').waitFor();
    grafana.dataSource.url = collector.url;
    await page.getByRole('table').getByText('Claude Code').waitFor();
    await page.close();
  } finally {
    await grafana.stop();
  }
});
