// Builds the built-in viewer: Grafana's own packages, fonts and icons around the built plugin.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { SHARED } from './build-modules.mjs';

const SOURCE = 'grafana-plugin/host';

/** The names that `@grafana/ui` asks for, and the Fontsource files that have those faces. */
const FONTS = {
  'inter/Inter-Regular': 'inter/files/inter-latin-400-normal',
  'inter/Inter-Medium': 'inter/files/inter-latin-500-normal',
  'inter/Inter-Italic': 'inter/files/inter-latin-400-italic',
  'inter/Inter-MediumItalic': 'inter/files/inter-latin-500-italic',
  'roboto/L0xTDF4xlVMF-BfR8bXMIhJHg45mwgGEFl0_3vrtSM1J-gEPT5Ese6hmHSh0mQ':
    'roboto-mono/files/roboto-mono-latin-400-normal',
};

/** A module with each shared package cut down to what the plugin imports, so that the rest is never downloaded. */
function builtPluginsModule({ imports, metas }) {
  const lines = [`export const metas = ${JSON.stringify(metas)};`, 'export const sharedModules = {};'];
  [...imports].forEach(([name, used], i) => {
    const members = used.has('*')
      ? `...m${i}`
      : [...used].map((member) => `get ${member}() { return m${i}.${member}; }`);
    lines.push(`import * as m${i} from '${name}';`, `sharedModules['${name}'] = { ${members} };`);
  });
  return lines.join('\n');
}

/** Supplies the modules of grafana-plugin/host/modules.d.ts, and takes the shared packages from `packages`. */
function hostModules(plugins, packages) {
  const resolveDir = resolve(packages);
  const setup = (host) => {
    const from = (path) => host.resolve(path, { kind: 'import-statement', resolveDir, pluginData: 'placed' });
    host.onResolve({ filter: /^@grafana\/runtime\/PluginPage$/ }, () =>
      from('./node_modules/@grafana/runtime/dist/esm/components/PluginPage.mjs'),
    );
    host.onResolve({ filter: SHARED }, ({ path, importer, pluginData }) =>
      pluginData || importer.includes('node_modules') ? undefined : from(path),
    );
    host.onResolve({ filter: /^built-plugins$/ }, ({ path }) => ({ path, namespace: 'host' }));
    host.onLoad({ filter: /./, namespace: 'host' }, () => ({ contents: builtPluginsModule(plugins), resolveDir }));
    // Grafana patches this line out too. It would turn the `%25` of an id into a URL that cannot be loaded again.
    host.onLoad({ filter: /node_modules.history.esm.history\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace('location.pathname = decodeURI(location.pathname);', ''),
    }));
    // Grafana's code editor is 4 MB that no page uses.
    host.onResolve({ filter: /\/ReactMonacoEditor\.mjs$/ }, () => ({ external: true }));
  };
  return { name: 'host-modules', setup };
}

/** `plugins` is what `buildPlugins` returns. `packages` is the folder whose node_modules has Grafana and React. */
export async function buildHost(plugins, { packages = '.', outdir = join(SOURCE, 'dist') } = {}) {
  rmSync(outdir, { recursive: true, force: true });
  await build({
    entryPoints: [join(SOURCE, 'main.tsx')],
    outdir: join(outdir, 'public/build'),
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    jsx: 'automatic',
    // Libraries that see SystemJS's `define.amd` would register with it and export nothing.
    define: { 'define.amd': 'undefined', 'process.env.NODE_ENV': '"production"', global: 'globalThis' },
    logLevel: 'warning',
    logOverride: { 'package.json': 'silent', 'import-is-undefined': 'error' },
    plugins: [hostModules(plugins, packages)],
  });

  const icons = join(outdir, 'public/build/img/icons');
  cpSync(join(SOURCE, 'index.html'), join(outdir, 'index.html'));
  cpSync(join(SOURCE, 'icons'), join(icons, 'unicons'), { recursive: true });
  cpSync(join(packages, 'node_modules/@grafana/ui/dist/public/img/icons'), icons, { recursive: true });
  for (const [name, file] of Object.entries(FONTS)) {
    cpSync(`node_modules/@fontsource/${file}.woff2`, join(outdir, `public/fonts/${name}.woff2`));
  }
  for (const font of ['inter', 'roboto-mono']) {
    cpSync(`node_modules/@fontsource/${font}/LICENSE`, join(outdir, `public/fonts/${font}-LICENSE.txt`));
  }
}
