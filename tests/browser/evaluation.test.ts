import { accessibilityFaults, useBrowser } from '../support/browser';
import { makeTurn } from '../support/made-turn';
import { keyValues, logsRequest, nanos } from '../support/otlp';
import { loadRecording } from '../support/recordings';
import { button, detailOf, figuresIn, hasCount, rowsOf, selectedRow, shows, TALL, useRecordings } from './turn-support';

const HOSTILE = '<img src=x onerror=alert(1)>';
const site = useRecordings(['03', '11']);
const open = useBrowser();
const part = (page, name) => page.getByRole('region', { name });
const openTab = (path, options = {}) => open(site.collector, `turn/${path}?tab=evaluation`, { ...TALL, ...options });

/** Two subagents that edit one file, of which one also goes round in circles. */
async function troubledTurn(service) {
  const made = makeTurn({ service });
  const main = made.agent('main', undefined, { at: 0, lasts: 500, input: 'Fix the cart', result: 'Done.' });
  const [fixer] = ['fixer', HOSTILE].map((name) => {
    const agent = made.agent(name, made.tool('Agent', main, { at: 10, lasts: 400 }), {
      at: 10,
      lasts: 400,
      result: 'Fixed.',
    });
    made.model('gpt-4o', agent, { at: 15 });
    made.tool('Edit', agent, { at: 20, input: '{"file_path":"src/cart.js"}' });
    return agent;
  });
  const [judged] = [30, 40, 50].map((at) =>
    made.tool('Bash', fixer, { at, input: '{"command":"npm test"}', result: '1 failing' }),
  );
  made.model('gpt-4o', main, { at: 450 });
  await site.collector.ingest(made.flush());
  const turn = await site.collector.get(`turns/${made.traceId}`);
  return {
    turn,
    fixer: turn.spans.find(({ name }) => name === 'fixer'),
    judged: { traceId: made.traceId, spanId: judged },
  };
}

test.each(['dark', 'light'])(
  'a clean turn is whole, and shows where its tokens went, in the %s theme',
  async (theme) => {
    const [turn] = site.turns['03'];
    const page = await openTab(turn.id, { theme });
    await shows(part(page, 'Findings'), 'None.');
    await shows(
      part(page, 'Is this turn whole?'),
      /Nothing is known to be missing.*OTLP spans: 52 records.*last model call only/,
    );
    const tokens = part(page, 'Where the tokens went');
    await hasCount(tokens.getByRole('img', { name: /Context in/ }), 4);
    await shows(tokens, /Tokens, est.*Cost, est.*\$0\./);
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(tokens, /Show span: Read/)
      .first()
      .click();
    await shows(selectedRow(page), 'Read');
  },
);

test('findings lead to their spans, and are marked in the waterfall, the drill-in and the list', async () => {
  const { turn, fixer } = await troubledTurn('finding-agent');
  const page = await openTab(turn.id);
  const findings = part(page, 'Findings').getByRole('article');
  await hasCount(findings, 2);
  await shows(findings, HOSTILE);
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(findings, 'Show span: Bash npm test').first().click();
  await selectedRow(page).getByRole('img', { name: 'Finding: Repeated call' }).waitFor();
  await shows(detailOf(page), 'Bash was called 3 times');
  await hasCount(rowsOf(page).getByRole('img', { name: /Same file edited/ }), 4);

  const drillIn = await openTab(`${turn.id}/agent/${fixer.id}`);
  await hasCount(part(drillIn, 'Where the tokens went').getByRole('img'), 1);
  await drillIn.getByRole('link', { name: 'A span outside this subagent' }).click();
  await shows(selectedRow(drillIn), 'Edit src/cart.js');

  const list = await open(site.collector, 'turns?from=0');
  await list.getByLabel('Finding', { exact: true }).click();
  await list.getByRole('option', { name: 'Repeated call' }).click();
  await hasCount(list.locator('tbody tr'), 1);
  await shows(list.locator('tbody tr'), /Fix the cart.*Same file edited in parallel \+1/);
});

test('a turn that lost a request, or was abandoned, says so and is partial', async () => {
  const { requests, sessionId } = loadRecording('claude-code/02');
  await site.collector.ingest(
    requests.toSpliced(
      requests.findLastIndex(({ path }) => path.includes('traces')),
      1,
    ),
  );
  const page = await openTab((await site.collector.turnsOf(sessionId))[0].id);
  await shows(part(page, 'Is this turn whole?'), /No\. Its sums are partial.*root span never arrived/);
  expect((await figuresIn(page.locator('main header'))).Cost).toContain('partial');

  const killed = await openTab(site.turns['11'][0].id);
  await shows(part(killed, 'Findings'), /Subagent abandoned.*never ended/);
  await shows(part(killed, 'Is this turn whole?'), 'never reported its end');
});

test('a score shows in the tab and on its span', async () => {
  const { turn, judged } = await troubledTurn('judged-agent');
  const attributes = keyValues({
    'gen_ai.evaluation.name': 'relevance',
    'gen_ai.evaluation.score.value': 0.25,
    'gen_ai.evaluation.score.label': 'fail',
    'gen_ai.evaluation.explanation': HOSTILE,
  });
  await site.collector.ingest([
    logsRequest([{ eventName: 'gen_ai.evaluation.result', timeUnixNano: nanos(Date.now()), attributes, ...judged }]),
  ]);
  const page = await openTab(turn.id);
  await shows(part(page, 'Scores'), `relevance 0.25 (fail)${HOSTILE}`);
  await button(part(page, 'Scores'), /Show span/).click();
  await selectedRow(page).getByRole('img', { name: 'Score: relevance 0.25 (fail)' }).waitFor();
  await shows(detailOf(page), HOSTILE);
});

test('feedback on a subagent is kept, shows on its turn and in the list, and can be taken back', async () => {
  const { turn, fixer } = await troubledTurn('rated-agent');
  const page = await openTab(`${turn.id}/agent/${fixer.id}`);
  const status = part(page, 'Feedback').getByRole('status');
  await button(page, 'Thumbs down').click();
  await shows(status, 'Saved.');
  await page.getByRole('textbox', { name: 'Note' }).fill(HOSTILE);
  await button(page, 'Save note').click();
  await shows(status, 'Saved.');
  await site.collector.settle();

  await shows(part(await openTab(turn.id), 'Feedback').getByRole('article'), HOSTILE);
  const list = await open(site.collector, 'turns?feedback=down');
  await list.locator('tbody').getByTitle('Thumbs down').waitFor();

  await page.reload();
  await page.getByRole('button', { name: 'Thumbs down', pressed: true }).waitFor();
  expect(await page.getByRole('textbox', { name: 'Note' }).inputValue()).toBe(HOSTILE);
  await page.getByRole('button', { name: 'Thumbs down', pressed: true }).click();
  await shows(status, 'Taken back.');
  await hasCount(page.getByRole('img', { name: 'Thumbs down' }), 0);
});
