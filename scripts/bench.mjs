import { spawnSync } from 'node:child_process';
import { build } from 'esbuild';

const OUT = 'dist/.cache/bench';

await import('./build.mjs');
await build({
  entryPoints: { run: 'bench/run.ts', 'baseline-server': 'bench/baseline/server.ts' },
  outdir: OUT,
  bundle: true,
  packages: 'external',
  platform: 'node',
  logLevel: 'warning',
});
const { status } = spawnSync(process.execPath, [`${OUT}/run.js`, ...process.argv.slice(2)], { stdio: 'inherit' });
process.exit(status ?? 1);
