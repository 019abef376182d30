import { spawnSync } from 'node:child_process';
import { build } from 'esbuild';
import './build.mjs';

const OUT = 'dist/.cache/bench';

await build({
  entryPoints: { run: 'bench/run.ts', 'baseline-server': 'bench/baseline/server.ts' },
  outdir: OUT,
  bundle: true,
  packages: 'external',
  platform: 'node',
  logLevel: 'warning',
});
const { status } = spawnSync(process.execPath, [`${OUT}/run.js`, ...process.argv.slice(2)], { stdio: 'inherit' });
process.exitCode = status ?? 1;
