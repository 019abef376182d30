// Run it once for each format of the store, just before that format is released. Never replace a released one.
import { build } from 'esbuild';
import './build-collector.mjs';
import './stamp-assembly.mjs';

const outfile = 'dist/.cache/make-store-fixture.cjs';
await build({
  entryPoints: ['tests/support/make-store-fixture.ts'],
  outfile,
  bundle: true,
  packages: 'external',
  platform: 'node',
});
const { makeStoreFixture } = (await import(`../${outfile}`)).default;
console.log(`Wrote ${await makeStoreFixture()}`);
