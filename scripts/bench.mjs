import { spawnSync } from 'node:child_process';
import { build } from 'esbuild';

const OUT = 'dist/.cache/bench';

function run(...args) {
  const { status } = spawnSync(process.execPath, args, { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

// In a process of its own, because the build would take a benchmark's name for an argument to it.
run('scripts/build.mjs');
await build({
  entryPoints: { run: 'bench/run.ts', 'baseline-server': 'bench/baseline/server.ts' },
  outdir: OUT,
  bundle: true,
  packages: 'external',
  platform: 'node',
  logLevel: 'warning',
});
run(`${OUT}/run.js`, ...process.argv.slice(2));
