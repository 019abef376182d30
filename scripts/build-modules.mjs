// Builds the app, and the data source and panel nested in it, as the AMD modules that Grafana loads.
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

/** Each plugin's folder of sources, and its place in the build. */
const PLUGINS = { app: '.', datasource: 'datasource', panel: 'panel' };

/** Grafana supplies these. A second copy of any of them would break the plugin. */
export const SHARED =
  /^(react|react\/jsx-runtime|react-dom(\/client)?|react-router|rxjs|@emotion\/(css|react)|@grafana\/(data|runtime|ui))$/;

async function bundle(folder, options) {
  const { outputFiles, metafile } = await build({
    entryPoints: [`./grafana-plugin/${folder}/module`],
    bundle: true,
    write: false,
    metafile: true,
    target: 'es2022',
    jsx: 'automatic',
    // A bundled UMD library would otherwise register itself with Grafana's module loader.
    define: { 'process.env.NODE_ENV': '"production"', 'define.amd': 'undefined' },
    logLevel: 'warning',
    plugins: [
      {
        name: 'shared',
        setup: (it) => it.onResolve({ filter: SHARED }, () => ({ external: true, sideEffects: false })),
      },
    ],
    ...options,
  });
  const externals = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  return { code: outputFiles[0].text, externals: [...new Set(externals)].sort() };
}

function asAmd({ code, externals }) {
  const names = JSON.stringify(externals);
  const prelude = `const module={exports:{}},require=(name)=>shared[${names}.indexOf(name)];`;
  return `define(${names},function(...shared){${prelude}\n${code}return module.exports});\n`;
}

/** Adds to `imports` the names that a plugin takes from each shared package; `*` stands for all. */
async function addImports(folder, imports) {
  const { code, externals } = await bundle(folder, { format: 'esm' });
  for (const name of externals) {
    const used = imports.get(name) ?? new Set();
    const clauses = [...code.matchAll(new RegExp(`^import ([^";]+) from "${name}";`, 'gm'))].map(
      ([, clause]) => clause,
    );
    const members = clauses.flatMap((clause) => (clause.startsWith('{') ? clause.match(/(?<=[{,]\s+)[\w$]+/g) : '*'));
    imports.set(name, new Set([...used, ...(name.startsWith('@grafana/') || name === 'rxjs' ? members : '*')]));
  }
}

/** Returns each plugin's plugin.json by id, and what the plugins import from Grafana. */
export async function buildPlugins(outdir = 'grafana-plugin/dist') {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  const updated = new Date().toISOString().slice(0, 10);
  const built = { metas: {}, imports: new Map() };
  rmSync(outdir, { recursive: true, force: true });
  for (const [folder, place] of Object.entries(PLUGINS)) {
    const meta = JSON.parse(readFileSync(`grafana-plugin/${folder}/plugin.json`, 'utf8'));
    Object.assign(meta.info, { version, updated });
    built.metas[meta.id] = meta;
    cpSync('grafana-plugin/app/logo.svg', join(outdir, place, 'img/logo.svg'));
    writeFileSync(join(outdir, place, 'plugin.json'), JSON.stringify(meta, null, 2));
    writeFileSync(join(outdir, place, 'module.js'), asAmd(await bundle(folder, { format: 'cjs', minify: true })));
    await addImports(folder, built.imports);
  }
  cpSync('LICENSE', join(outdir, 'LICENSE'));
  return built;
}
