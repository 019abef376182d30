import { useBrowser } from '../support/browser';
import { button, detailOf, hasCount, rowsOf, shows, useRecordings } from './turn-support';

const site = useRecordings(['04']);
const open = useBrowser();

async function openPanel(targets, options = {}) {
  const page = await open(site.collector, 'sessions');
  await page.evaluate((panel) => window.turntreeHost.renderPanel(panel), { targets, options, height: 700 });
  return page;
}

test("the panel draws its query's turn, takes keys only while it has the focus, and leaves the URL alone", async () => {
  const [turn] = site.turns['04'];
  const page = await openPanel([{ queryType: 'trace', turnId: turn.id }]);
  const url = page.url();
  await hasCount(rowsOf(page), turn.spans.length);
  await page.keyboard.press('n');
  expect(await detailOf(page).count()).toBe(0);

  await button(page, 'general-purpose ×1').click();
  await hasCount(rowsOf(page), 6);
  await page.keyboard.press('n');
  await shows(detailOf(page), 'Source records');
  expect(page.url()).toBe(url);
  await page.getByRole('link', { name: 'Open in Turntree' }).click();
  await page.waitForURL(new RegExp(`turn/${turn.id}\\?tab=waterfall`));
});

test("a subagent's query draws only its subtree", async () => {
  const [turn] = site.turns['04'];
  const agentId = turn.agents.find(({ role }) => role === 'subagent').id;
  const page = await openPanel([{ queryType: 'trace', turnId: turn.id, agentId }]);
  await hasCount(rowsOf(page), 6);
  expect(await rowsOf(page).first().textContent()).toContain('subagent:general-purpose');
});

test('the options start it collapsed, with the agents listed', async () => {
  const page = await openPanel([{ queryType: 'trace', turnId: site.turns['04'][0].id }], {
    showAgents: true,
    collapseAgents: true,
  });
  await shows(rowsOf(page), '2 errors inside');
  expect(await page.getByRole('region', { name: 'Agents' }).getByRole('listitem').count()).toBe(2);
});

test('without a turn it says what it needs', async () => {
  const page = await openPanel([]);
  await shows(page.locator('#stage'), 'No turn is chosen');
});
