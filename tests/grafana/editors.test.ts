import { useBrowser } from '../support/browser';
import { frameOf, RANGE, rowsOf } from '../support/data-source';
import { useRecordedGrafana } from '../support/recorded-grafana';

const stack = useRecordedGrafana('claude-code/03');
const open = useBrowser();

/** Renders one of the built editors and keeps its value in `window.edited`, as Grafana would. */
async function edit(editor: 'config' | 'query' | 'variable', value: unknown) {
  const page = await open(stack.grafana, 'spend');
  await page.evaluate(
    async ({ editor, value, range }) => {
      const host = window.turntreeHost;
      const datasource = await host.dataSource();
      const { ConfigEditor, QueryEditor } = datasource.components;
      const component = { config: ConfigEditor, query: QueryEditor, variable: datasource.variables.editor }[editor];
      host.variables.type = ['Explore'];
      function show(edited) {
        window.edited = edited;
        host.render(component, {
          datasource,
          range,
          query: edited,
          options: edited,
          onChange: show,
          onOptionsChange: show,
          onRunQuery() {},
        });
      }
      show(value);
    },
    { editor, value, range: RANGE },
  );
  const stage = page.locator('#stage');
  async function choose(label, option) {
    const before = await page.evaluate(() => JSON.stringify(window.edited));
    await stage.getByLabel(label, { exact: true }).fill(option);
    await page.getByRole('option', { name: option, exact: true }).first().click();
    await page.waitForFunction((last) => JSON.stringify(window.edited) !== last, before);
    await page.keyboard.press('Escape');
  }
  async function addFilter(label) {
    await stage.getByRole('button', { name: 'Filter', exact: true }).click();
    await page.getByRole('option', { name: label }).click();
  }
  return { page, stage, choose, addFilter, edited: () => page.evaluate(() => window.edited) };
}

test('the config editor keeps the token in the secure settings alone', async () => {
  const { stage, edited } = await edit('config', {
    url: '',
    jsonData: {},
    secureJsonFields: { httpHeaderValue1: true },
  });
  await stage.getByLabel('URL').fill('collector:4318');
  await stage.getByText('must begin with http').waitFor();
  await stage.getByLabel('URL').fill(' http://collector:4318 ');
  await stage.getByRole('button', { name: 'Reset' }).click();
  await stage.getByLabel('Viewer token').fill('Bearer s3cret ');
  expect(await edited()).toEqual({
    url: 'http://collector:4318',
    access: 'proxy',
    jsonData: { httpHeaderName1: 'Authorization' },
    secureJsonData: { httpHeaderValue1: 'Bearer s3cret' },
    secureJsonFields: { httpHeaderValue1: false },
  });
});

test('the query editor builds queries that run', async () => {
  const { page, stage, choose, addFilter, edited } = await edit('query', { refId: 'A' });
  await choose('Metrics', 'Runs');
  await choose('Group by', 'Agent');
  await choose('Format', 'Table');
  await addFilter('Role');
  await choose('Role', 'subagent');
  await addFilter('Agent');
  await choose('Agent', '$type');
  expect(await edited()).toMatchObject({
    metrics: ['cost', 'runs'],
    filters: { role: ['subagent'], agent: ['$type'] },
  });
  expect(rowsOf(await frameOf(page, await edited()))).toMatchObject([{ agent: 'Explore', runs: 2 }]);

  await stage.getByRole('radio', { name: 'Turns' }).click();
  await stage.getByLabel('Search').fill('auth code');
  await page.keyboard.press('Enter');
  expect(rowsOf(await frameOf(page, await edited()))).toMatchObject([{ subagents: 3 }]);
});

test('a new variable starts with a query, which Grafana can run', async () => {
  const { page, choose, edited } = await edit('variable', '');
  await choose('Values of', 'Role');
  const values = await page.evaluate(
    async ({ target, range }) => {
      const { query } = (await window.turntreeHost.dataSource()).variables;
      const { data } = await new Promise((next) => query({ targets: [target], range, scopedVars: {} }).subscribe(next));
      return data[0].fields.map(({ name, values }) => [name, values]);
    },
    { target: await edited(), range: RANGE },
  );
  expect(values).toEqual([
    ['text', ['main', 'subagent']],
    ['value', ['main', 'subagent']],
  ]);
});
