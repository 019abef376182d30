import { useBrowser } from '../support/browser';
import { deepTurn, wideTurn } from '../support/made-turn';
import { button, detailOf, figuresIn, hasCount, rowsOf, selectedRow, shows, TALL, useRecordings } from './turn-support';

const site = useRecordings(['03', '04', '15']);
const open = useBrowser();

async function openWaterfall(id, options = TALL) {
  const page = await open(site.collector, `turn/${id}?tab=waterfall`, options);
  await rowsOf(page).first().waitFor();
  return page;
}
const openRecording = (number) => openWaterfall(site.turns[number][0].id);
const header = (page, name) => page.locator('[role=treeitem][data-kind=agent]', { hasText: name });

test('a collapsed agent keeps its header and figures, and says that it hides errors', async () => {
  const page = await openRecording('04');
  const all = site.turns['04'][0].spans.length;
  const subagent = header(page, 'subagent:general-purpose');
  await hasCount(rowsOf(page), all);
  const figures = await figuresIn(subagent);
  expect(figures).toMatchObject({ 'Model calls': '3', Tools: '2', Errors: '2' });

  await button(page, 'Collapse agents').click();
  await hasCount(rowsOf(page), all - 5);
  await shows(subagent, '2 errors inside');
  expect(await figuresIn(subagent)).toEqual(figures);
  await page.waitForURL(/agents=collapsed/);
  await page.reload();
  await shows(subagent, '2 errors inside');
  await button(page, 'Expand agents').click();
  await hasCount(rowsOf(page), all);
  await button(header(page, 'claude-code'), 'Collapse').click();
  await shows(rowsOf(page), '7 errors inside');
});

test('a focus hides the other rows, counts their errors, and Back undoes it', async () => {
  const page = await openRecording('04');
  await button(page, 'general-purpose ×1').click();
  await hasCount(rowsOf(page), 6);
  await shows(page.getByRole('group', { name: 'Focus' }), '10 rows hidden, with 5 errors');
  await page.goBack();
  await hasCount(rowsOf(page), 16);
});

test('keys move, collapse, open what hides an error, and show help', async () => {
  const page = await openRecording('04');
  const press = async (keys, row) => {
    for (const key of keys) await page.keyboard.press(key);
    await shows(selectedRow(page), row);
  };
  await button(page, 'Collapse agents').click();
  await press('jjjk', 'Reading the config first');
  await press('nnn', 'Bash node test/cart.js');
  await shows(detailOf(page), 'Called by subagent:general-purpose');
  await press(['ArrowLeft', 'ArrowLeft'], '2 errors inside');
  await press(['ArrowRight', 'ArrowRight'], '15.4K tok');
  await press('p', '2 failed attempts');
  await page.waitForURL(new RegExp(`span=${site.turns['04'][0].spans[3].id}`));
  await page.reload();
  await shows(selectedRow(page), '2 failed attempts');

  await page.keyboard.press('?');
  await shows(page.getByRole('dialog'), 'Next error');
  await page.keyboard.press('Escape');
  await hasCount(page.getByRole('dialog'), 0);
  await page.keyboard.press('Escape');
  await page.getByRole('region', { name: 'Agents' }).waitFor();
});

test('log lines join the rows and the keyboard order only when turned on, and change no count', async () => {
  const page = await openRecording('03');
  const lines = page.locator('[data-kind=log]');
  const figures = await figuresIn(rowsOf(page).first());
  expect(await lines.count()).toBe(0);
  await page.getByText('Show logs inline').click();
  await button(page, /Show \d+ housekeeping lines/).waitFor();
  expect(await lines.locator('[data-bar]').count()).toBe(0);
  expect(await figuresIn(rowsOf(page).first())).toEqual(figures);
  for (const key of 'jj') await page.keyboard.press(key);
  await shows(detailOf(page), 'user_prompt');
});

test('find counts its matches and steps into collapsed agents', async () => {
  const page = await openRecording('03');
  await button(page, 'Collapse agents').click();
  await page.keyboard.press('/');
  await page.keyboard.type('grep -rn todo');
  await shows(page.getByRole('status'), '1 found');
  await page.keyboard.press('Enter');
  await shows(selectedRow(page), 'Bash grep -rn TODO src');
  await shows(page.getByRole('status'), '1 of 1');
});

test('dragging across the axis zooms, and the zoom is in the URL', async () => {
  const page = await openRecording('03');
  const axis = page.getByRole('img', { name: /Time axis/ });
  const bar = page.locator('[data-bar=llm_call]').first();
  const [{ x, y, width }, before] = [await axis.boundingBox(), await bar.boundingBox()];
  await page.mouse.move(x + 1, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + 1 + width / 4, y + 10);
  await page.mouse.up();
  await page.waitForURL(/zoom=/);
  expect((await bar.boundingBox()).width / before.width).toBeCloseTo(4, 1);
  await button(page, 'Reset zoom').click();
  await page.waitForURL((url) => !url.searchParams.has('zoom'));
});

test('nesting that is not native is striped and gives its evidence', async () => {
  const inferred = site.turns['15'][0].agents.find((agent) => agent.attribution === 'inferred');
  const page = await openRecording('15');
  const row = header(page, 'subagent:Explore').first();
  await shows(row, `inferred ${inferred.evidence}`);
  expect(await row.locator('[data-bar]').getAttribute('style')).toContain('repeating-linear-gradient');
  expect(await header(page, 'claude-code').locator('[data-bar]').getAttribute('style')).not.toContain('repeating');
});

test('a large turn draws only the rows in sight, and keys reach the rest', async () => {
  const turn = wideTurn(3000);
  await site.collector.ingest(turn.flush());
  const page = await openWaterfall(turn.traceId, {});
  await page.keyboard.press('End');
  await shows(selectedRow(page), 'case-2999');
  expect(await rowsOf(page).count()).toBeLessThan(60);
  await shows(page.getByRole('tabpanel'), 'In subagent:Explore · Part 2801');
});

test('the error 150 agents deep can be reached, read and opened', async () => {
  const turn = deepTurn(150);
  await site.collector.ingest(turn.flush());
  const page = await openWaterfall(turn.traceId, {});
  await button(page, 'Collapse agents').click();
  await page.keyboard.press('n');
  expect((await selectedRow(page).getByText('Bash').boundingBox()).x).toBeLessThan(300);
  await button(page, '142 more').click();
  await button(page, 'level-150 ×1').click();
  await hasCount(rowsOf(page), 2);
  await page.keyboard.press('o');
  await shows(page.getByRole('navigation', { name: 'Drill-in' }), /Turn › subagent:level-1 › … \d+ more.*level-150$/);
});
