import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { packagePath } from '../collector-processor/package';
import { removeFolder, runTurntree, scratchFolder } from './support/collector';

const read = (path: string) => readFileSync(packagePath(path), 'utf8');
const grafanaFile = (path: string) => parse(read(`provisioning/grafana/${path}.yaml`));
const { services, volumes } = parse(read('docker-compose.yml'));
const [ours, sql] = ['turntree', 'clickhouse'].map((name) => grafanaFile(`datasources/${name}`).datasources[0]);
const userXml = read('provisioning/clickhouse/grafana-user.xml');

let folder: string;
beforeEach(() => void (folder = scratchFolder()));
afterEach(() => removeFolder(folder));

function makeSecrets(...args: string[]) {
  return execFileSync(process.execPath, [packagePath('provisioning/compose/secrets.mjs'), folder, ...args]).toString();
}

/** What a service's shell has after reading its secrets. */
function secretsOf(service: string, env = {}): Record<string, string> {
  const printed = execFileSync('/bin/sh', ['-c', '. "$0" && /usr/bin/env', join(folder, service, 'env')], { env });
  return Object.fromEntries(
    String(printed)
      .match(/^(TURNTREE|GF|CLICKHOUSE)_.*/gm)
      .map((line) => line.split('=')),
  );
}

test('plugin ids, uids and addresses agree between the plugin, provisioning and compose', () => {
  const [app, source, panel] = ['', 'datasource/', 'panel/'].map(
    (path) => JSON.parse(read(`grafana-plugin/dist/${path}plugin.json`)).id,
  );
  const { environment } = services.grafana;
  expect(environment.GF_PLUGINS_ALLOW_LOADING_UNSIGNED_PLUGINS.split(',')).toEqual([app, source, panel]);
  expect(read('Dockerfile')).toContain(`/opt/grafana-plugins/${app}\n`);
  expect(grafanaFile('plugins/turntree').apps).toMatchObject([{ type: app }]);
  expect(ours.type).toBe(source);
  expect(environment.GF_PLUGINS_PREINSTALL_SYNC).toMatch(`${sql.type}@`);
  expect(environment.TURNTREE_URL).toBe(`http://collector:${services.collector.environment.TURNTREE_PORT}`);

  const store = new URL(services.collector.environment.TURNTREE_CLICKHOUSE_URL);
  expect([store.username, store.hostname, store.pathname]).toEqual([
    services.clickhouse.environment.CLICKHOUSE_USER,
    environment.TURNTREE_SQL_HOST,
    `/${sql.jsonData.defaultDatabase}`,
  ]);
  expect(userXml).toContain(`<${sql.jsonData.username}>`);

  for (const rule of grafanaFile('alerting/turntree').groups[0].rules) {
    expect(rule.noDataState).toBe('OK');
    for (const { refId, datasourceUid, model } of rule.data.filter((each) => each.refId !== rule.condition)) {
      expect(datasourceUid).toBe(sql.uid);
      expect(model).toMatchObject({ refId, format: 1, datasource: { type: sql.type, uid: sql.uid } });
    }
  }
  const dashboards = grafanaFile('dashboards/turntree');
  const mounted = dashboards.providers[0].options.path.replace('/etc/grafana/provisioning', 'provisioning/grafana');
  expect(readdirSync(packagePath(mounted))).toHaveLength(3);
});

test('images are pinned, mounts exist, ports are on loopback, and the collector is not root', () => {
  const dockerfile = read('Dockerfile');
  for (const image of [services.clickhouse.image, ...dockerfile.match(/(?<=^FROM )\S+:\S+/gm)]) {
    expect(image).toMatch(/:\d+\.\d+\.\d+/);
  }
  expect(dockerfile.match(/^USER .*/gm).at(-1)).toBe('USER 1000:1000');
  for (const path of dockerfile.match(/(?<=--from=build \/app\/)\S+/g))
    expect(existsSync(packagePath(path))).toBe(true);
  for (const service of Object.values<{ volumes: string[]; ports?: string[] }>(services)) {
    for (const port of service.ports ?? []) expect(port).toMatch(/^\$\{TURNTREE_BIND:-127\.0\.0\.1\}:/);
    for (const [source] of service.volumes.map((mount) => mount.split(':'))) {
      expect(source in volumes || existsSync(packagePath(source))).toBe(true);
    }
  }
});

test('secrets are made once, printed only when asked, and give each service what its files use', async () => {
  const firstOutput = makeSecrets();
  const [clickhouse, collector, grafana] = ['clickhouse', 'collector', 'grafana'].map((name) => secretsOf(name));
  expect(firstOutput).not.toMatch(/[0-9a-f]{48}/);
  expect(makeSecrets('show')).toContain(`admin / ${grafana.GF_SECURITY_ADMIN_PASSWORD}`);
  expect(secretsOf('collector')).toEqual(collector);
  expect(secretsOf('collector', { TURNTREE_INGEST_TOKEN: 'mine' }).TURNTREE_INGEST_TOKEN).toBe('mine');

  expect(collector.TURNTREE_CLICKHOUSE_PASSWORD).toBe(clickhouse.CLICKHOUSE_PASSWORD);
  for (const secret of [collector.TURNTREE_INGEST_TOKEN, clickhouse.CLICKHOUSE_PASSWORD]) {
    expect(Object.values(grafana)).not.toContain(secret);
  }
  const expand = (text) =>
    text.replace(/\$\{(\w+)\}/g, (_, name) => ({ ...services.grafana.environment, ...grafana })[name]);
  expect(expand(ours.secureJsonData.httpHeaderValue1)).toBe(`Bearer ${collector.TURNTREE_VIEWER_TOKEN}`);
  expect(expand(sql.secureJsonData.password)).toBe(clickhouse[/from_env="(\w+)"/.exec(userXml)[1]]);
  expect(expand(JSON.stringify([ours, sql]))).not.toContain('undefined');

  const { stdout } = await runTurntree(['serve', '--help']);
  for (const name of Object.keys(services.collector.environment)) expect(stdout).toContain(name);
});

test("ClickHouse loads Grafana's user with a grant on each view that runs as its creator, and no other", () => {
  const admin = '<default><password/><access_management>1</access_management></default>';
  mkdirSync(join(folder, 'users.d'));
  writeFileSync(join(folder, 'users.d/grafana.xml'), userXml);
  writeFileSync(
    join(folder, 'users.xml'),
    `<clickhouse><profiles><default/></profiles><users>${admin}</users></clickhouse>`,
  );
  writeFileSync(
    join(folder, 'config.xml'),
    `<clickhouse><users_config>${folder}/users.xml</users_config></clickhouse>`,
  );
  const script = `const [folder] = process.argv.slice(1);
    const session = new (require('chdb').Session)(folder + '/store', { connectionArgs: ['--config-file=' + folder + '/config.xml'] });
    process.stdout.write(session.query('SHOW GRANTS FOR grafana', 'TabSeparated'));
    session.close();`;
  const grants = execFileSync(process.execPath, ['-e', script, folder], {
    cwd: packagePath(),
    env: { TURNTREE_SQL_PASSWORD: 'x' },
  });

  const views = read('schema/migrations/001-initial.sql').match(/\w+(?= DEFINER = CURRENT_USER SQL SECURITY DEFINER)/g);
  expect(String(grants)).toBe(
    views
      .sort()
      .map((view) => `GRANT SELECT ON turntree.${view} TO grafana\n`)
      .join(''),
  );
});

test('the OpenTelemetry Collector passes all three signals on, with the ingest token', () => {
  const { exporters, service } = parse(read('provisioning/otel-collector/config.yaml'));
  for (const signal of ['traces', 'logs', 'metrics']) {
    expect(service.pipelines[signal].exporters).toEqual(Object.keys(exporters));
  }
  expect(exporters['otlphttp/turntree'].headers.Authorization).toBe('Bearer ${env:TURNTREE_INGEST_TOKEN}');
});
