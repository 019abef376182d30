// Mistakes that no unit test shows and that stop a plugin in Grafana.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { unzipSync } from 'fflate';
import { packagePath, VERSION } from '../../collector-processor/package';

const PLUGINS = [
  { folder: '.', type: 'app', id: 'turntree-agents-app' },
  { folder: 'datasource', type: 'datasource', id: 'turntree-agents-datasource' },
  { folder: 'panel', type: 'panel', id: 'turntree-waterfall-panel' },
];
/** Grafana 12.4 and 13 both supply these. */
const SHARED = [
  'react',
  'react/jsx-runtime',
  'react-dom',
  'react-router',
  'rxjs',
  '@emotion/css',
  '@emotion/react',
  '@grafana/data',
  '@grafana/runtime',
  '@grafana/ui',
];
/** Text that only a package's own code has. */
const FINGERPRINTS = {
  'React or its JSX runtime': /__SECRET_INTERNALS_DO_NOT_USE|Symbol\.for\("react\.(transitional\.)?element"\)/,
  'React Router': /Absolute route path|No routes matched location/,
  Emotion: /data-emotion/,
  RxJS: /ObjectUnsubscribedError/,
  "Grafana's packages": /grafanaBootData|__grafana_public_path__/,
};
const ANGULAR =
  /PanelCtrl|ConfigCtrl|QueryCtrl|app\/plugins\/sdk|angular\.isNumber\(|editor\.html|ctrl\.annotation|getLegacyAngularInjector/;

const built = (...path) => packagePath('grafana-plugin/dist', ...path);
const metaIn = (folder) => JSON.parse(readFileSync(built(folder, 'plugin.json'), 'utf8'));

describe.each(PLUGINS)('the built $type', ({ folder, type, id }) => {
  const code = readFileSync(built(folder, 'module.js'), 'utf8');
  const meta = metaIn(folder);

  test('is one AMD module that asks only for what Grafana shares', () => {
    const define = jest.fn();
    runInNewContext(code, { define });
    expect(define.mock.calls).toEqual([[expect.arrayContaining(['@grafana/data']), expect.any(Function)]]);
    expect(SHARED).toEqual(expect.arrayContaining([...define.mock.calls[0][0]]));
  });

  test.each(Object.entries(FINGERPRINTS))('holds no copy of %s', (_, fingerprint) => {
    expect(code.match(fingerprint)?.[0]).toBeUndefined();
  });

  test('has nothing that Grafana takes for Angular', () => {
    expect(code.match(ANGULAR)?.[0]).toBeUndefined();
  });

  test('has a complete plugin.json, and the logos that it names', () => {
    expect(meta).toMatchObject({
      id,
      type,
      name: expect.any(String),
      info: { version: VERSION, updated: expect.stringMatching(/^\d{4}-\d\d-\d\d$/), keywords: expect.any(Array) },
      dependencies: { grafanaDependency: '>=12.4.0' },
    });
    expect(JSON.stringify(meta)).not.toMatch(/%[A-Z_]+%/);
    for (const size of ['small', 'large']) expect(existsSync(built(folder, meta.info.logos[size]))).toBe(true);
  });
});

test('the app enables itself, and includes its pages and nested plugins', () => {
  const { id, autoEnabled, includes } = metaIn('.');
  const pages = includes.filter(({ type }) => type === 'page');
  expect(autoEnabled).toBe(true);
  expect(pages.filter(({ defaultNav }) => defaultNav)).toHaveLength(1);
  for (const { path } of pages) expect(path).toMatch(new RegExp(`^/a/${id}/\\w+$`));
  expect(includes.filter(({ type }) => type !== 'page')).toEqual(
    ['datasource', 'panel'].map((type) => ({ type, name: metaIn(type).name, path: `${type}/plugin.json` })),
  );
});

test('the plugin goes through Grafana for requests and routing, and relies on nothing that only the viewer has', () => {
  const root = packagePath('grafana-plugin');
  const sources = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter(
    (path) => /\.tsx?$/.test(path) && !/^(host|dist)\b|\.test\./.test(path),
  );
  const bypass =
    /(?<![.\w])fetch\(|window\.fetch|XMLHttpRequest|<(Browser|Hash|Memory)?Router\b|turntreeHost|\/host\/|dangerouslySetInnerHTML/;
  expect(sources).toContain(join('app', 'module.ts'));
  expect(sources.filter((path) => bypass.test(readFileSync(join(root, path), 'utf8')))).toEqual([]);
});

test("the zip holds the three plugins in one folder with the app's id", () => {
  const paths = Object.keys(unzipSync(readFileSync(packagePath('dist', 'grafana-plugin.zip'))));
  const files = ['', 'datasource/', 'panel/'].flatMap((place) =>
    ['module.js', 'plugin.json', 'img/logo.svg'].map((name) => place + name),
  );
  expect(paths.sort()).toEqual([...files, 'LICENSE'].map((path) => `turntree-agents-app/${path}`).sort());
});
