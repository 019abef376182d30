// One build of the plugin on both sets of Grafana's packages, under a sub-path and behind the data source proxy.
import { execFileSync } from 'node:child_process';
import { formatCost } from '../../schema/format';
import { packagePath } from '../../collector-processor/package';
import { APP, useBrowser } from '../support/browser';
import { startCollector } from '../support/collector';
import { startGrafanaLookAlike } from '../support/grafana-look-alike';
import { loadRecording } from '../support/recordings';

const INSTALL_LIMIT_MS = 600_000;
const RANGE = 'from=now-20y&to=now';

function buildOnGrafana13() {
  const folder = execFileSync(process.execPath, ['scripts/build-grafana-13.mjs'], {
    cwd: packagePath(),
    encoding: 'utf8',
  });
  return packagePath(folder.trim());
}

const open = useBrowser();
let collector;
let turn;

beforeAll(async () => {
  collector = await startCollector();
  await collector.ingest(loadRecording('claude-code/03').requests);
  [turn] = (await collector.get('turns')).turns;
});
afterAll(() => collector?.stop());

describe.each([
  { grafana: '12.4', react: '18', host: () => undefined },
  { grafana: '13.2', react: '19', host: buildOnGrafana13 },
])('on the packages of Grafana $grafana, with React $react', ({ react, host }) => {
  let grafana;
  beforeAll(async () => {
    grafana = await startGrafanaLookAlike(collector, host());
  }, INSTALL_LIMIT_MS);
  afterAll(() => grafana?.stop());

  test('a reader goes from the list through a turn to a subagent, its session and the spend', async () => {
    const page = await open(grafana, `turns?${RANGE}`);
    const expectLinksUnderSubPath = async () => {
      const links = await page.locator('a[href]').evaluateAll((anchors) => anchors.map(({ href }) => href));
      expect(links.filter((link) => !link.startsWith(`${grafana.url}${APP}/`))).toEqual([]);
    };
    expect(await page.evaluate(async () => (await System.import('react')).version)).toMatch(new RegExp(`^${react}\\.`));

    await page.getByRole('button', { name: /Time range selected/ }).click();
    await page.getByText('Last 5 minutes').waitFor();
    await page.keyboard.press('Escape');
    await page.getByRole('combobox', { name: 'Vendor' }).click();
    await page.getByRole('option', { name: 'Claude Code' }).click();
    await page.waitForURL(/vendor=claude-code/);
    await page.keyboard.press('Escape');
    await expectLinksUnderSubPath();

    await page.getByRole('link', { name: turn.prompt }).click();
    for (const name of ['Conversation', 'Logs', 'Metadata', 'Evaluation', 'Waterfall']) {
      await page.getByRole('tab', { name }).click();
      await page.getByRole('tabpanel', { name }).waitFor();
      await expectLinksUnderSubPath();
    }
    await page.getByRole('treeitem').first().click();
    await page.getByRole('region', { name: 'Span detail' }).waitFor();
    await page
      .getByRole('link', { name: /Open as trace/ })
      .first()
      .click();
    await page.waitForURL(`${grafana.url}${APP}/turn/${turn.id}/agent/*`);
    await page.reload();
    await page.getByRole('navigation', { name: 'Drill-in' }).waitFor();

    for (const path of [`sessions?${RANGE}`, `sessions/${turn.sessionId}`, `spend?${RANGE}`]) {
      await page.goto(`${grafana.url}${APP}/${path}`);
      await page.getByRole('table').getByText(formatCost(turn.costUsd)).first().waitFor();
      await expectLinksUnderSubPath();
    }
  });

  test('the data source answers, and the panel draws its trace', async () => {
    const page = await open(grafana, 'nowhere', { theme: 'light' });
    const health = await page.evaluate(async () => (await turntreeHost.dataSource()).testDatasource());
    expect(health.status).toBe('success');
    await page.evaluate((id) => {
      turntreeHost.variables.turn = id;
      return turntreeHost.renderPanel({ targets: [{ queryType: 'trace', turnId: '$turn' }] });
    }, turn.id);
    await page
      .locator('#stage')
      .getByRole('treeitem', { name: /Explore/ })
      .first()
      .waitFor();
  });
});
