import { chmodSync } from 'node:fs';
import { build } from 'esbuild';

await build({
  entryPoints: {
    // The entry holds the hook alone, and loads program.js for any other command.
    turntree: 'collector-processor/cli/main.ts',
    program: 'collector-processor/cli/program.ts',
    'decoder-thread': 'collector-processor/receive/decoder-thread.ts',
    plugin: 'collector-processor/client/hook/plugin.ts',
  },
  external: ['./program'],
  outdir: 'dist',
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'cjs',
  target: 'node20.19',
  // CommonJS packages load faster through require() than through the ES module loader.
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
});
chmodSync('dist/turntree.js', 0o755);
