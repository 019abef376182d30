// Builds the built-in viewer: Grafana's own packages, fonts and icons around the built plugin.
import { cpSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';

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

/** `plugins` is what `buildPlugins` returns. `packages` is the folder whose node_modules has Grafana and React. */
export async function buildHost(plugins, { packages = '.', outdir = join(SOURCE, 'dist') } = {}) {
  const installed = (path) => resolve(packages, 'node_modules', path);
  rmSync(outdir, { recursive: true, force: true });
  const { metafile } = await build({
    entryPoints: [join(SOURCE, 'main.tsx')],
    outdir: join(outdir, 'public/build'),
    absWorkingDir: process.cwd(),
    bundle: true,
    splitting: true,
    minify: true,
    metafile: true,
    format: 'esm',
    target: 'es2022',
    jsx: 'automatic',
    loader: { '.ttf': 'file' },
    // Libraries that see SystemJS's `define.amd` would register with it and export nothing.
    define: { 'define.amd': 'undefined', 'process.env.NODE_ENV': '"production"', global: 'globalThis' },
    logLevel: 'warning',
    logOverride: { 'package.json': 'silent', 'import-is-undefined': 'error' },
    plugins: [
      {
        name: 'host-modules',
        setup(host) {
          host.onResolve({ filter: /^@grafana\/runtime\/PluginPage$/ }, () =>
            host.resolve('./dist/esm/components/PluginPage.mjs', {
              kind: 'import-statement',
              resolveDir: installed('@grafana/runtime'),
            }),
          );
          host.onResolve({ filter: /^built-plugins$/ }, ({ path }) => ({ path, namespace: 'host' }));
          host.onLoad({ filter: /./, namespace: 'host' }, () => ({
            contents: builtPluginsModule(plugins),
            resolveDir: resolve(packages),
          }));
        },
      },
    ],
  });

  const icons = join(outdir, 'public/build/img/icons');
  cpSync(join(SOURCE, 'index.html'), join(outdir, 'index.html'));
  cpSync(join(SOURCE, 'icons'), join(icons, 'unicons'), { recursive: true });
  cpSync(installed('@grafana/ui/dist/public/img/icons'), icons, { recursive: true });
  for (const [name, file] of Object.entries(FONTS)) {
    cpSync(`node_modules/@fontsource/${file}.woff2`, join(outdir, `public/fonts/${name}.woff2`));
  }
  return metafile;
}
