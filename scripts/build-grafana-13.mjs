// Builds the viewer on Grafana 13's packages and React 19, for the smoke test. Prints its folder.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { buildHost } from './build-host.mjs';
import { buildPlugins } from './build-modules.mjs';

const packages = 'tests/grafana-13';
const outdir = `${packages}/dist/host`;

const changedAt = (file) => statSync(`${packages}/${file}`, { throwIfNoEntry: false })?.mtimeMs ?? 0;
if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  execSync('npm ci --ignore-scripts --no-audit --no-fund --loglevel=error', { cwd: packages, stdio: ['ignore', 2, 2] });
}
await buildHost(await buildPlugins(`${packages}/dist/plugin`), { packages, outdir });
console.log(outdir);
