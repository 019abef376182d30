import { formatCost, formatTokens } from '../../schema/format';
import { totalTokens } from '../../schema/rollup';
import { accessibilityFaults, APP, useBrowser } from '../support/browser';
import { removeFolder, scratchFolder, startCollector, waitFor } from '../support/collector';
import { hookRequest, loadRecording } from '../support/recordings';

const MARKUP = '<img src=x onerror=alert(1)> **<script>alert(2)</script>';
const ODD_SESSION = `a/b?c#d 100% ${MARKUP}`;
const LONG_AGO = Date.UTC(2020, 0, 1);
const LONG_SESSION_TURNS = 105;
const ALL_TIME = 'from=0&to=now';
/** The recordings, without the long session before them. */
const RECENT = `from=${LONG_AGO + 86_400_000}&to=now`;

const [failures, parallel, background, noContent, unpriced] = ['04', '03', '06', '09', '02'].map((number) =>
  loadRecording(`claude-code/${number}`),
);

const AFTER_RECORDINGS =
  Number(unpriced.requests.findLast(({ path }) => path.includes('hooks')).headers['x-turntree-time']) + 3_600_000;

/** A turn known from hooks alone, which carry no usage. */
function hookedTurn(session_id, prompt, time) {
  const turn = { session_id, prompt_id: `prompt-${time}` };
  return [
    hookRequest('claude-code', { ...turn, hook_event_name: 'UserPromptSubmit', prompt }, time),
    hookRequest('claude-code', { ...turn, hook_event_name: 'Stop', last_assistant_message: 'Done.' }, time + 1000),
  ];
}

const open = useBrowser();
let collector;

beforeAll(async () => {
  collector = await startCollector();
  await collector.ingest([
    ...[failures, parallel, background, noContent].flatMap(({ requests }) => requests),
    ...unpriced.requests.map((request) => ({ ...request, body: String(request.body).replaceAll('cost_usd', 'other') })),
    ...hookedTurn(unpriced.sessionId, 'Sent with the exporter off', AFTER_RECORDINGS),
    ...hookedTurn(ODD_SESSION, MARKUP, LONG_AGO + 2 * 86_400_000),
    ...Array.from({ length: LONG_SESSION_TURNS }, (_, i) =>
      hookedTurn('long', `Step ${i + 1}`, LONG_AGO + i * 5000),
    ).flat(),
  ]);
});
afterAll(() => collector?.stop());

const rowOf = (page, { id }) => page.locator('tbody tr', { has: page.locator(`a[href$="${id}"]`) });
const paramsOf = (page) => Object.fromEntries(new URL(page.url()).searchParams);
const turnsOf = async ({ sessionId }) => (await collector.get(`sessions/${sessionId}`)).turns;
const listedIds = (page) =>
  page
    .locator('table:not([aria-busy=true]) tbody a')
    .evaluateAll((links) => links.map((link) => link.pathname.split('/').pop()));

/** Waits until the page lists the turns that the API gives for `query`, and returns them. */
async function expectListed(page, query) {
  const { turns } = await collector.get(`turns?from=${LONG_AGO + 86_400_000}&${query}`);
  const ids = turns.map(({ id }) => id);
  expect(ids.length).toBeGreaterThan(0);
  await waitFor(async () => String(await listedIds(page)) === String(ids), `the turns for "${query}"`, 30_000);
  return turns;
}

/** A row's cells by the heading of their column. */
async function cellsOf(page, row) {
  await row.waitFor();
  const headings = await page.locator('th').allInnerTexts();
  const cells = await row.locator('td').allInnerTexts();
  return Object.fromEntries(headings.map((heading, i) => [heading.replace(/\s↓/, ''), cells[i].trim()]));
}

describe('the turn list', () => {
  test("shows each turn's figures, and a failing subagent", async () => {
    const page = await open(collector, `turns?${RECENT}`);
    const turns = await expectListed(page, '');
    const turn = turns.find(({ subagentErrors }) => subagentErrors);
    expect(await cellsOf(page, rowOf(page, turn))).toMatchObject({
      Agent: `Claude Code\n${turn.version}`,
      Prompt: expect.stringMatching(/^Run the tests, write a report and push\.\s+subagents 1/),
      Status: 'Done',
      'Model calls': String(turn.llmCalls),
      Tools: String(turn.toolCalls),
      Tokens: formatTokens(totalTokens(turn.tokens)),
      Cost: formatCost(turn.costUsd),
      Errors: `${turn.errors}\n${turn.subagentErrors} in subagents`,
    });
  });

  test('says what was not exported and why, and marks an estimate', async () => {
    const page = await open(collector, `turns?${RECENT}`);
    const [hooked] = await turnsOf({ sessionId: encodeURIComponent(ODD_SESSION) });
    const unknown = 'Not exported by the agent';
    expect(await cellsOf(page, rowOf(page, hooked))).toMatchObject({
      'Model calls': unknown,
      Tokens: unknown,
      Cost: unknown,
    });

    const [estimated] = await turnsOf(unpriced);
    expect((await cellsOf(page, rowOf(page, estimated))).Cost).toBe(`${formatCost(estimated.costUsd)} est.`);

    const [silent] = await turnsOf(noContent);
    const { vendorInfo } = await collector.get(`turns/${silent.id}`);
    await rowOf(page, silent).getByText(unknown).focus();
    expect(await page.getByRole('tooltip').innerText()).toBe(vendorInfo.notExported.prompt);
  });

  test('filters, sorts and searches through the URL, and Back undoes each step', async () => {
    const page = await open(collector, `turns?${RECENT}`);
    const all = await expectListed(page, '');

    await page.getByRole('radio', { name: 'Costliest' }).check();
    await expectListed(page, 'sort=cost');
    await page.getByRole('radio', { name: 'Longest' }).check();
    await expectListed(page, 'sort=duration');
    await page.getByText('Has errors').click();
    expect((await expectListed(page, 'sort=duration&hasErrors=true')).length).toBeLessThan(all.length);
    await page.goBack();

    await page.getByRole('combobox', { name: 'Subagent type' }).fill('Explore');
    await page.getByRole('option', { name: 'Explore' }).click();
    await page.keyboard.press('Escape');
    await expectListed(page, 'sort=duration&subagentType=Explore');
    await page.getByRole('searchbox').pressSequentially('IN PARALLEL');
    await expectListed(page, 'sort=duration&subagentType=Explore&q=in parallel');
    await waitFor(() => paramsOf(page).q === 'IN PARALLEL');

    await page.reload();
    await expectListed(page, 'sort=duration&subagentType=Explore&q=in parallel');
    await page.goBack();
    await expectListed(page, 'sort=duration&subagentType=Explore');
    expect(await page.getByRole('searchbox').inputValue()).toBe('');
  });

  test('says when nothing matches, and clears the filters', async () => {
    const page = await open(collector, `turns?${RECENT}&vendor=nobody&q=nothing`);
    await page.getByRole('button', { name: 'Clear filters' }).click();
    await expectListed(page, '');
  });

  test("takes its time range from Grafana's picker", async () => {
    const page = await open(collector, `turns?from=${LONG_AGO - 1}&to=${LONG_AGO + 7000}`);
    await page.getByRole('link', { name: 'Step 2' }).waitFor();
    expect(await listedIds(page)).toHaveLength(2);
    await page.getByRole('button', { name: 'Zoom out time range' }).click();
    await page.getByRole('link', { name: 'Step 3' }).waitFor();
    await page.clock.setSystemTime(AFTER_RECORDINGS + 86_400_000);
    await page.getByRole('button', { name: /Time range selected/ }).click();
    await page.getByText('Last 5 minutes').click();
    await page.getByText('No turns in this time range').waitFor();
    expect(paramsOf(page)).toEqual({ from: 'now-5m', to: 'now' });
    await page.getByRole('button', { name: 'Show the latest' }).click();
    await rowOf(page, (await turnsOf(parallel))[0]).waitFor();
  });

  test('pages both ways, and Back from a turn finds the list where it was left', async () => {
    const page = await open(collector, `turns?${ALL_TIME}`);
    const { turns } = await collector.get('turns?limit=1000');
    const expectPage = async (number) => {
      const ids = turns.slice((number - 1) * 50, number * 50).map(({ id }) => id);
      await rowOf(page, { id: ids[0] }).waitFor();
      expect(await listedIds(page)).toEqual(ids);
    };
    for (const number of [1, 2]) {
      await expectPage(number);
      await page.getByRole('button', { name: 'Next' }).click();
    }
    await expectPage(3);
    expect(await page.getByRole('button', { name: 'Next' }).isDisabled()).toBe(true);
    await page.reload();
    await page.getByRole('table').waitFor();
    await page.getByRole('button', { name: 'Previous' }).click();
    await expectPage(2);

    const row = rowOf(page, turns[90]);
    await row.scrollIntoViewIfNeeded();
    const scrolled = await page.evaluate(() => scrollY);
    expect(scrolled).toBeGreaterThan(0);
    await row.getByText('Done').click();
    await page.waitForURL(`**/turn/${turns[90].id}*`);
    await page.goBack();
    await expectPage(2);
    await page.waitForFunction((top) => scrollY === top, scrolled);
  });

  test('takes no harm from a mistyped URL', async () => {
    const page = await open(collector, 'turns?from=soon&to=now-x&sort=colour&hasErrors=perhaps&timezone=Nowhere');
    await rowOf(page, (await turnsOf(parallel))[0]).waitFor();
  });
});

describe('sessions', () => {
  test('a session lists its turns in order, by keyboard, and Back from a turn returns to it', async () => {
    const page = await open(collector, `sessions?${ALL_TIME}`);
    const session = await collector.get(`sessions/${background.sessionId}`);
    const sessionRow = page.locator('tbody tr', { hasText: session.prompt });
    const sums = { Tokens: formatTokens(totalTokens(session.tokens)), Cost: formatCost(session.costUsd) };
    expect(await cellsOf(page, sessionRow)).toMatchObject({ Turns: '3', ...sums });

    await sessionRow.getByRole('link').press('Enter');
    await page.getByRole('heading', { name: `Session ${session.id}` }).waitFor();
    const [first, , woken] = session.turns;
    expect(await cellsOf(page, rowOf(page, first))).toMatchObject({
      Turn: expect.stringMatching(/^#?1$/),
      Agents: '2',
      Subagents: '1',
      Cost: formatCost(first.costUsd),
    });
    expect((await cellsOf(page, rowOf(page, woken))).Prompt).toMatch(/finished\s+started by the agent/);
    expect(await listedIds(page)).toEqual(session.turns.map(({ id }) => id));
    expect(await page.getByRole('definition').allInnerTexts()).toEqual(expect.arrayContaining(Object.values(sums)));

    await rowOf(page, first).getByRole('link').press('Enter');
    await page.waitForURL(`**${APP}/turn/${first.id}*`);
    await page.goBack();
    await page.getByRole('table', { name: 'Turns of this session' }).waitFor();
  });

  test('sums with unknown parts say that they are partial', async () => {
    const page = await open(collector, `sessions?${ALL_TIME}`);
    const { prompt, tokens, costUsd } = await collector.get(`sessions/${unpriced.sessionId}`);
    expect(await cellsOf(page, page.locator('tbody tr', { hasText: prompt }))).toMatchObject({
      Tokens: `≥ ${formatTokens(totalTokens(tokens))}`,
      Cost: `${formatCost(costUsd)} est., partial`,
    });
  });

  test('a long session is paged', async () => {
    const page = await open(collector, 'sessions/long');
    await page.getByRole('button', { name: 'Next' }).click();
    expect((await cellsOf(page, page.locator('tbody tr', { hasText: 'Step 101' }))).Turn).toBe('101');
    expect(await listedIds(page)).toHaveLength(LONG_SESSION_TURNS - 100);
  });

  test('an unknown session says so', async () => {
    const page = await open(collector, 'sessions/unknown', { allow: /404/ });
    await page.getByText('There is no such session').waitFor();
  });
});

test('markup in a prompt or an id stays text, and such an id survives a reload', async () => {
  const page = await open(collector, `turns?${ALL_TIME}&q=${encodeURIComponent(MARKUP)}`);
  const expectText = async (table) => {
    await page.getByRole('table', { name: table, exact: true }).getByRole('link', { name: MARKUP }).waitFor();
    expect(await page.locator('main img, main script').count()).toBe(0);
  };
  await expectText('Turns');
  await page.goto(`${collector.url}${APP}/sessions?${ALL_TIME}`);
  await expectText('Sessions');
  await page.getByRole('link', { name: MARKUP }).click();
  await expectText('Turns of this session');
  await page.reload();
  await expectText('Turns of this session');
  expect(await page.getByRole('heading', { level: 1 }).innerText()).toBe(`Session ${ODD_SESSION}`);
});

test.each(['dark', 'light'])('the lists are accessible and fit a laptop in the %s theme', async (theme) => {
  const page = await open(collector, '', { theme, viewport: { width: 1280, height: 720 } });
  for (const path of [`turns?${RECENT}`, `sessions?${RECENT}`, `sessions/${failures.sessionId}`]) {
    await page.goto(`${collector.url}${APP}/${path}`);
    const right = await page.getByRole('table').evaluate((table) => table.getBoundingClientRect().right);
    expect(right).toBeLessThanOrEqual(1280 - 32);
    expect(await accessibilityFaults(page)).toEqual([]);
  }
});

test('a prompt that text retention has dropped reads as expired', async () => {
  const home = scratchFolder();
  let aged = await startCollector({ home });
  try {
    await aged.ingest(hookedTurn('aged', 'Long gone', LONG_AGO));
    await aged.stop();
    aged = await startCollector({ home, args: ['--text-retention', '1d'] });
    for (const list of ['turns', 'sessions']) {
      const page = await open(aged, `${list}?from=0`);
      await page.getByText('Expired, by text retention').waitFor();
      await page.close();
    }
  } finally {
    await aged.stop();
    removeFolder(home);
  }
});

test('an empty store shows how to connect an agent, and turns then appear by themselves', async () => {
  const empty = await startCollector();
  try {
    const page = await open(empty);
    await page.getByRole('button', { name: 'Copy turntree install' }).click();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('turntree install');

    await empty.ingest(hookedTurn('imported', 'Older than the default range', LONG_AGO));
    await page.getByRole('link', { name: 'Older than the default range' }).waitFor();
    await empty.ingest(hookedTurn('live', 'Typed just now', Date.now()).slice(0, 1));
    expect((await cellsOf(page, page.locator('tbody tr', { hasText: 'Typed just now' }))).Status).toBe('Running');
    await page.close();
  } finally {
    await empty.stop();
  }
});
