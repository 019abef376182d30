import { readFileSync } from 'node:fs';
import { parse } from 'papaparse';
import { accessibilityFaults, useBrowser } from '../support/browser';
import { RANGE } from '../support/data-source';
import { useRecordedGrafana } from '../support/recorded-grafana';

const stack = useRecordedGrafana('claude-code/03', 'claude-code/04');
const open = useBrowser();
const SPEND = `spend?from=${RANGE.from}&to=${RANGE.to}`;
const section = (page, name) => page.getByRole('region', { name });
const totals = (page) => page.getByRole('group', { name: 'Totals' });

test.each(['dark', 'light'] as const)(
  'shows the billed cost in totals and charts, accessibly, in the %s theme',
  async (theme) => {
    const page = await open(stack.grafana, `${SPEND}&by=vendor`, { theme });
    expect(await totals(page).innerText()).toMatch(
      /Cost\s+\$0\.3365\s.*Model calls\s+20\s+Tool calls\s+19\s+Errors\s+10/s,
    );
    await page
      .getByRole('figure', { name: 'Cost by vendor' })
      .getByRole('button', { name: 'Jan 2: $0.3365' })
      .waitFor();
    await section(page, 'By vendor').getByText('$0.3365').waitFor();
    await section(page, 'Subagent types').getByRole('table').waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
  },
);

test('a row filters the page, a bar zooms it, and Back undoes each', async () => {
  const page = await open(stack.grafana, `${SPEND}&by=agent`);
  await page.getByRole('button', { name: 'Show only Explore' }).click();
  await totals(page).getByText('6', { exact: true }).waitFor();
  await page.getByRole('figure', { name: 'Cost by agent' }).getByRole('button').click();
  expect(page.url()).toContain(`from=${Date.UTC(2027, 0, 2)}&to=${Date.UTC(2027, 0, 3)}`);
  await page.goBack();
  await page.goBack();
  await totals(page).getByText('$0.3365').waitFor();
});

test('grouped by tool, it shows calls and errors', async () => {
  const page = await open(stack.grafana, `${SPEND}&by=tool`);
  await page.getByRole('figure', { name: 'Tool errors by tool' }).waitFor();
  expect(await section(page, 'By tool').getByRole('row', { name: /Write/ }).innerText()).toMatch(
    /Write\s+1\s+1\s+100%/,
  );
});

test('subagent types export exact figures, and lead to their turns', async () => {
  const page = await open(stack.grafana, SPEND);
  const types = section(page, 'Subagent types');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    types.getByRole('button', { name: 'Export CSV' }).click(),
  ]);
  const { data } = parse(readFileSync(await download.path(), 'utf8'), { header: true, skipEmptyLines: true });
  expect(data.find((row) => row.Agent === 'general-purpose')).toMatchObject({
    Runs: '2',
    'Error rate': '0.5',
    'Output tokens': '1956',
  });
  expect(await types.getByRole('link', { name: 'Explore' }).getAttribute('href')).toBe(
    `/grafana/a/turntree-agents-app/turns?vendor=claude-code&subagentType=Explore&from=${RANGE.from}&to=${RANGE.to}`,
  );
});

test('says so when nothing ran', async () => {
  const page = await open(stack.grafana, 'spend?from=0&to=1000');
  expect(await page.getByRole('heading', { level: 2 }).innerText()).toBe('No agent ran in this time');
});
