import { formatCost } from '../../schema/format';
import { accessibilityFaults, useBrowser } from '../support/browser';
import { makeTurn, wideTurn } from '../support/made-turn';
import { button, detailOf, figuresIn, hasCount, rowsOf, selectedRow, shows, TALL, useRecordings } from './turn-support';

const site = useRecordings(['01', '03', '04', '06', '07', '09', '12']);
const open = useBrowser();
const openTurn = (number, query = '', options = {}) =>
  open(site.collector, `turn/${site.turns[number][0].id}${query}`, { ...TALL, ...options });
const content = (page) => page.getByRole('tabpanel');

test("the header has the turn's place, figures and resume command, and leads to its neighbours", async () => {
  const [turn, next] = site.turns['04'];
  const page = await openTurn('04');
  const header = page.locator('main header');
  await shows(header, `Turn 1 of 2 in session ${turn.sessionId}`);
  await shows(header, `Claude Code ${turn.version}`);
  expect(await figuresIn(header)).toMatchObject({
    'Model calls': '8',
    Tools: '6',
    Cost: formatCost(turn.costUsd),
    Errors: '7',
  });

  await button(page, 'Copy resume command').click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(turn.resumeCommand);
  await page.getByRole('link', { name: 'Next turn' }).click();
  await shows(header, 'Turn 2 of 2');
  expect(page.url()).toContain(next.id);
  await page.getByRole('link', { name: 'Previous turn' }).click();
  await shows(header, 'Turn 1 of 2');
});

test('a card says what a subagent was given, what came back, where it failed, and whose figures are whose', async () => {
  const page = await openTurn('04');
  const card = page.getByRole('article', { name: 'subagent:general-purpose' });
  await shows(card, /Task.*Run the cart test.*Last message.*The cart test fails.*Bash node test\/cart.js/);
  await shows(card, 'Claude Code reports 18,032 tokens and 2 tool uses (not in our sums)');
  expect(await figuresIn(card)).toMatchObject({ Tokens: '51K', Errors: '2' });

  await button(card, 'Show span: Bash').click();
  await shows(selectedRow(page), 'Bash node test/cart.js');
  await page.goBack();
  await card.waitFor();
});

test('Back from a span returns to its place in a long conversation', async () => {
  const turn = wideTurn(3000);
  await site.collector.ingest(turn.flush());
  const page = await open(site.collector, `turn/${turn.traceId}`);
  await page.getByRole('article', { name: 'Prompt' }).hover();
  await page.mouse.wheel(0, 100_000);
  const card = page.getByRole('article').filter({ hasText: 'Do part 2801.' });
  await button(card, 'Show span: subagent').click();
  await shows(selectedRow(page), 'Part 2801');
  await page.goBack();
  await card.waitFor();
});

test('an edit is a diff, and the reply is shown once', async () => {
  const page = await openTurn('01');
  await shows(page.locator('ins'), '+ sum + i.price * i.qty');
  await shows(page.locator('del'), '- sum + i.price');
  await shows(page.getByRole('article', { name: 'Prompt' }), site.turns['01'][0].prompt);
  const reply = await page.getByRole('article', { name: 'Reply' }).locator('p').first().textContent();
  expect(await page.getByText(reply, { exact: true }).count()).toBe(1);
});

test('a cut text is fetched whole, in the conversation and in the detail', async () => {
  const [turn] = site.turns['12'];
  const { id } = turn.spans.find((span) => span.cut?.result);
  const { span } = await site.collector.get(`turns/${turn.id}/spans/${id}`);
  const end = span.result.trimEnd().slice(-60);
  const page = await openTurn('12');
  await button(page, 'Show all').first().click();
  await shows(content(page), end);

  const linked = await openTurn('12', `?span=${id}`);
  await shows(detailOf(linked), end);
  await shows(detailOf(linked), /agent\.vendor\s*claude-code/);
  await detailOf(linked).locator('summary').first().click();
  await shows(detailOf(linked), '"resource"');
});

test('a turn that a background subagent started links to it', async () => {
  const woken = site.turns['06'].find((turn) => turn.wokenBy);
  const page = await open(site.collector, `turn/${woken.id}`);
  await page.getByRole('article', { name: 'Prompt' }).getByRole('link').click();
  await page.waitForURL(new RegExp(`${woken.wokenBy.turnId}/agent/${woken.wokenBy.agentId}`));
});

test('what was not exported says so, and how to turn it on', async () => {
  const page = await openTurn('09');
  await shows(page.getByRole('article', { name: 'Prompt' }), /Not exported by the agent\..*--capture full/);
  await shows(content(page), 'Result: Not exported by the agent');
});

test('a drill-in shows one subtree, to any depth, and Esc climbs out', async () => {
  const [turn] = site.turns['07'];
  const page = await openTurn('07', '?tab=waterfall');
  const crumbs = page.getByRole('navigation', { name: 'Drill-in' });
  await page
    .getByRole('region', { name: 'Agents' })
    .getByRole('link', { name: /Open as trace: subagent:Explore/ })
    .click();
  await shows(crumbs, 'Turn › subagent:general-purpose › subagent:general-purpose › subagent:Explore');
  const explore = turn.agents.find(({ name }) => name === 'Explore');
  await hasCount(rowsOf(page), turn.spans.filter(({ agentId }) => agentId === explore.id).length);
  expect(await figuresIn(page.locator('main header'))).toMatchObject({ Cost: formatCost(explore.costUsd) });
  await shows(page.locator('main header'), 'Claude Code reports 17,517 tokens');
  await page.getByRole('img', { name: 'Time axis, from 0 to 591ms' }).waitFor();
  await shows(page.getByRole('status'), /transcript/);
  expect(await button(page, /resume/).count()).toBe(0);

  await page.keyboard.press('Escape');
  await page.waitForURL(new RegExp(`agent/${explore.parentId}\\?tab=waterfall`));
  await shows(page.locator('main header'), 'With the agents below it');
  await crumbs.getByRole('link', { name: 'Turn' }).click();
  await shows(page.getByRole('heading'), 'Turn 1 of 1');
});

test('logs are paged and filtered by text, level and agent, with housekeeping behind a count', async () => {
  const [turn] = site.turns['03'];
  const total = async (query) => (await site.collector.get(`turns/${turn.id}/logs?${query}`)).total;
  const page = await openTurn('03', '?tab=logs');
  const status = content(page).getByRole('status');
  const lines = page.locator('summary');
  await hasCount(lines, await total(''));
  await button(page, /Show \d+ housekeeping lines/).click();
  await shows(status, `Lines 1–100 of ${await total('noise=true')}`);
  await button(page, 'Later').click();
  await shows(status, 'Lines 101–');
  await page.reload();
  await shows(status, 'Lines 101–');
  await button(page, /Hide \d+ housekeeping lines/).click();

  await page.getByRole('textbox').fill('auth.js');
  await hasCount(lines, await total('q=auth.js'));
  await page.getByRole('textbox').fill('');
  await page.getByRole('combobox', { name: 'Agent' }).click();
  await page.getByRole('option', { name: /general-purpose/ }).click();
  await hasCount(lines, await total(`agent=${turn.agents.find(({ name }) => name === 'general-purpose').id}`));
  await page.getByRole('radio', { name: 'error' }).check();
  await shows(content(page), 'No log lines match');
});

test('metadata has the ids, sources and resource attributes', async () => {
  const [turn] = site.turns['03'];
  const page = await openTurn('03', '?tab=metadata');
  await shows(content(page), new RegExp(`${turn.id}.*${turn.traceIds[0]}.*OTLP spans.*service\\.name`, 's'));
});

test('an unknown turn or agent is explained', async () => {
  const page = await open(site.collector, `turn/${'0'.repeat(32)}`, { allow: /404/ });
  await shows(page.getByRole('heading'), 'There is no such turn');
  await shows((await openTurn('03', '/agent/none')).getByRole('heading'), 'This turn has no such agent');
});

test('markup is text in every place, and Markdown loads nothing', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const reply = `**Bold** ${markup} ![chart](https://example.invalid/a.png) [run](javascript:alert(1)) [docs](https://example.invalid)`;
  const turn = makeTurn({ service: markup });
  const step = { at: 0, input: markup, result: markup, error: markup };
  const main = turn.agent('main', undefined, { at: 0, lasts: 50, input: markup, result: reply });
  turn.model(markup, main, step);
  turn.tool('Edit', main, {
    ...step,
    input: JSON.stringify({ file_path: markup, old_string: 'a', new_string: markup }),
  });
  turn.tool(markup, turn.agent(markup, turn.tool(markup, main, step), step), step);
  await site.collector.ingest(turn.flush());

  const page = await open(site.collector, `turn/${turn.traceId}`, TALL);
  const isText = async (place) => {
    await shows(place, markup);
    expect(await page.locator('main img').count()).toBe(0);
  };
  const final = page.getByRole('article', { name: 'Reply' });
  await isText(final);
  await isText(page.locator('ins'));
  await shows(final.locator('strong'), 'Bold');
  expect(await final.getByRole('link').allTextContents()).toEqual(['[image: chart]', 'docs']);
  await page.getByRole('tab', { name: 'Metadata' }).click();
  await isText(content(page));
  await page.getByRole('tab', { name: 'Waterfall' }).click();
  await hasCount(rowsOf(page), 6);
  for (const row of await rowsOf(page).all()) {
    await row.click({ position: { x: 300, y: 10 } });
    await isText(row);
    await isText(detailOf(page));
  }
  await page
    .getByRole('link', { name: /Open as trace/ })
    .first()
    .click();
  await isText(page.getByRole('navigation', { name: 'Drill-in' }));
});

test.each(['dark', 'light'])('every tab passes the accessibility checks in the %s theme', async (theme) => {
  const page = await openTurn('04', '', { theme });
  const faults = [];
  for (const name of ['Conversation', 'Logs', 'Metadata', 'Waterfall']) {
    await page.getByRole('tab', { name }).click();
    await shows(content(page), name === 'Logs' ? 'api_request' : 'claude-sonnet');
    faults.push(...(await accessibilityFaults(page)));
  }
  await page.keyboard.press('n');
  await shows(detailOf(page), 'Source records');
  expect([...faults, ...(await accessibilityFaults(page))]).toEqual([]);
});
