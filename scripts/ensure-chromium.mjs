// Finds or installs the Chromium that the browser tests drive.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { findChromium } from './find-chromium.cjs';

function install(command) {
  console.log(`Installing Chromium for the browser tests: ${command}`);
  spawnSync(command, { shell: true, stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

if (!findChromium() && process.getuid?.() === 0 && existsSync('/usr/bin/apt-get')) {
  install('apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium');
}
if (!findChromium()) install('npx playwright-core install --no-shell chromium');
if (!findChromium()) {
  console.error(
    'The browser tests need Chromium: run "sudo apt-get install chromium", or set TURNTREE_CHROMIUM to its path.',
  );
  process.exit(1);
}
