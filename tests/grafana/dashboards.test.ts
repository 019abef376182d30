import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { packagePath } from '../../collector-processor/package';
import { totalTokens } from '../../schema/rollup';
import { useBrowser } from '../support/browser';
import { removeFolder, scratchFolder } from '../support/collector';
import { frameOf, linksOf, rowsOf, runTargets } from '../support/data-source';
import { useRecordedGrafana } from '../support/recorded-grafana';

const PROVISIONED = packagePath('provisioning', 'grafana', 'dashboards');
const readAll = (folder) => readdirSync(folder).map((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')));
const dashboards = readAll(join(PROVISIONED, 'json'));
const named = (uid) => dashboards.find((dashboard) => dashboard.uid === `turntree-${uid}`);
const defaultsOf = ({ templating }) =>
  Object.fromEntries(templating.list.map(({ name, allValue, query }) => [name, allValue ?? query]));
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);

describe('the files', () => {
  test('are what the generator writes', () => {
    const folder = scratchFolder();
    execFileSync(process.execPath, [packagePath('scripts', 'build-dashboards.mjs'), folder]);
    expect(dashboards).toEqual(readAll(folder));
    removeFolder(folder);
  });

  test('are where the provider looks', () => {
    const { providers } = parse(readFileSync(join(PROVISIONED, 'turntree.yaml'), 'utf8'));
    expect(providers[0].options.path).toBe('/etc/grafana/provisioning/dashboards/json');
  });

  test.each(dashboards)('$uid uses each of its variables, and no other', (dashboard) => {
    const used = [...JSON.stringify(dashboard).matchAll(/\$\{?([a-z]\w*)/g)].map(([, name]) => name);
    expect(new Set(used)).toEqual(new Set(Object.keys(defaultsOf(dashboard))));
  });

  test.each(dashboards)('$uid names the built plugins, and fills its grid without overlap', ({ panels }) => {
    const idOf = (part) =>
      JSON.parse(readFileSync(packagePath('grafana-plugin', 'dist', part, 'plugin.json'), 'utf8')).id;
    const cells = panels.flatMap(({ gridPos: { x, y, w, h } }) =>
      Array.from({ length: w * h }, (_, i) => (y + Math.floor(i / w)) * 24 + x + (i % w)),
    );
    expect(cells.sort((a, b) => a - b)).toEqual([...cells.keys()]);
    for (const { type, datasource } of panels) {
      expect(['stat', 'timeseries', 'bargauge', 'table', 'traces', idOf('panel')]).toContain(type);
      expect(datasource).toEqual({ type: idOf('datasource'), uid: 'turntree' });
    }
  });
});

describe('through the built data source and the proxy', () => {
  const stack = useRecordedGrafana('claude-code/03', 'claude-code/04', 'claude-code/07');
  const open = useBrowser();
  const subagents = stack.agents.filter(({ role }) => role === 'subagent');
  const cost = sum(stack.recordings, ({ truth }) => truth.sessions[0].costUsd);
  const errors = (agent) => agent.toolErrors + agent.apiErrors;

  /** The frames of each panel, by its title. */
  async function show(page, dashboard, chosen = {}) {
    const frames = {};
    for (const { title, targets } of dashboard.panels) {
      const response = await runTargets(page, targets, { variables: { ...defaultsOf(dashboard), ...chosen } });
      expect([title, response.errors]).toEqual([title, undefined]);
      frames[title] = response.data;
    }
    return frames;
  }
  /** The sum of the first figure in each frame. */
  const total = (frames) =>
    sum(frames, ({ fields }) => sum(fields.find(({ type }) => type === 'number').values, Number));

  test.each(dashboards)('every panel of $uid gets frames that it can draw', async (dashboard) => {
    const shown = await show(await open(stack.grafana, 'spend'), dashboard);
    for (const { title, type, fieldConfig } of dashboard.panels) {
      expect([title, shown[title].length > 0]).toEqual([title, true]);
      for (const { refId, length, fields, meta } of shown[title]) {
        const types = fields.map((field) => field.type);
        expect([refId, length > 0, fields.every(({ values }) => values.length === length)]).toEqual(['A', true, true]);
        if (type === 'timeseries') expect(types).toEqual(['time', 'number']);
        if (type === 'stat') expect([length, types]).toEqual([1, ['number']]);
        if (type === 'bargauge') expect(types).toEqual(['string', 'number']);
        if (type === 'traces' || type.startsWith('turntree')) expect(meta.preferredVisualisationType).toBe('trace');
        const overridden = fieldConfig?.overrides.map(({ matcher }) => matcher.options) ?? [];
        const linked = [...JSON.stringify(fieldConfig ?? '').matchAll(/__data\.fields\.(\w+)/g)].map(
          ([, name]) => name,
        );
        expect(fields.map(({ name }) => name)).toEqual(expect.arrayContaining([...overridden, ...linked]));
      }
    }
  });

  test.each(dashboards)('$uid shows nothing, and no error, for a vendor that has not run', async (dashboard) => {
    const shown = await show(await open(stack.grafana, 'spend'), dashboard, { vendor: ['nobody'] });
    const values = Object.values(shown)
      .flat()
      .flatMap(({ fields }) => fields.filter(({ type }) => type !== 'time').flatMap((field) => field.values));
    expect(values.filter(Boolean)).toEqual([]);
  });

  test('Overview adds up to what the agent was billed', async () => {
    const shown = await show(await open(stack.grafana, 'spend'), named('overview'));
    for (const title of ['Cost', 'Cost by vendor', 'Cost by model', 'Cost by role', 'Cost by repository', 'Users']) {
      expect(total(shown[title])).toBeCloseTo(cost, 8);
    }
    const tokens = sum(stack.agents, (agent) => totalTokens(agent.tokens));
    expect(
      ['Tokens', 'Tokens by kind', 'Turns', 'Sessions', 'Errors', 'Tools', 'Model calls by model'].map((title) =>
        total(shown[title]),
      ),
    ).toEqual([
      ...[tokens, tokens, 4, 3, sum(stack.agents, errors)],
      ...[sum(stack.agents, (agent) => agent.toolCalls), sum(stack.agents, (agent) => agent.llmCalls)],
    ]);
    expect(rowsOf(shown['Most expensive turns'][0]).map((row) => row.cost)).toEqual([
      0.2258151, 0.2021662, 0.1106769, 0,
    ]);
    expect(sum(rowsOf(shown['Latest sessions'][0]), (row) => row.cost)).toBeCloseTo(cost, 8);
  });

  test('Subagents counts by type, follows its variable, and finds the worst run', async () => {
    const page = await open(stack.grafana, 'spend');
    const shown = await show(page, named('subagents'));
    expect([total(shown['Runs']), total(shown['Errors by type'])]).toEqual([subagents.length, sum(subagents, errors)]);
    expect(rowsOf(shown['Types'][0])).toMatchObject([
      { vendor: 'claude-code', agent: 'general-purpose', runs: 4, errors: 2, errorRate: 0.25 },
      { vendor: 'claude-code', agent: 'Explore', runs: 3, errors: 0, errorRate: 0 },
    ]);
    expect(rowsOf(shown['Runs with the most errors'][0])).toMatchObject([{ description: 'Run the tests', errors: 2 }]);
    expect(total((await show(page, named('subagents'), { type: ['Explore'] }))['Runs'])).toBe(3);
  });

  test('a click on a run opens that subagent in the Turn dashboard', async () => {
    const page = await open(stack.grafana, 'spend');
    const { targets, fieldConfig } = named('subagents').panels.find(
      ({ title }) => title === 'Runs with the most errors',
    );
    const frame = await frameOf(page, targets[0], { variables: defaultsOf(named('subagents')) });
    frame.fields.find(({ name }) => name === 'description').config.links = fieldConfig.overrides[0].properties[0].value;
    const { pathname, searchParams } = new URL((await linksOf(page, frame, 'description', 0))[0], page.url());
    expect(pathname).toBe('/grafana/d/turntree-turn');

    const [turn, agent] = [searchParams.get('var-turn'), searchParams.get('var-agent')];
    const { Trace, Waterfall } = await show(page, named('turn'), { turn, agent });
    expect(Waterfall[0].meta.custom).toEqual({ turnId: turn, agentId: agent });
    expect(rowsOf(Trace[0])[0]).toMatchObject({ spanID: agent, serviceName: 'subagent:general-purpose' });
  });

  test('each variable lists its values', async () => {
    const page = await open(stack.grafana, 'spend');
    const options = {};
    for (const { name, query } of named('subagents').templating.list) {
      options[name] = rowsOf(await frameOf(page, query, { variables: defaultsOf(named('subagents')) })).map(
        ({ value }) => value,
      );
      expect(options[name]).not.toEqual([]);
    }
    expect(options).toMatchObject({ vendor: ['claude-code'], type: ['Explore', 'general-purpose'] });
  });
});
