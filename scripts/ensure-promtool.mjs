// Finds promtool, or unpacks it from the system's own package into node_modules/.bin, where npm's scripts find it.
// Installing that package instead would need root, and start a Prometheus server.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const TARGET = 'node_modules/.bin/promtool';

const succeeds = (command, args, cwd) => spawnSync(command, args, { cwd, stdio: 'ignore' }).status === 0;

function unpack(folder) {
  mkdirSync(join(folder, 'lists', 'partial'), { recursive: true });
  const ownLists = ['-o', `Dir::State::Lists=${folder}/lists`, '-o', `Dir::Cache=${folder}`];
  succeeds('apt-get', [...ownLists, 'update'], folder);
  // Debian 13 gives it a package of its own.
  if (!['promtool', 'prometheus'].some((name) => succeeds('apt-get', [...ownLists, 'download', name], folder))) return;
  const archive = readdirSync(folder).find((name) => name.endsWith('.deb'));
  if (succeeds('dpkg-deb', ['-x', archive, '.'], folder)) copyFileSync(join(folder, 'usr/bin/promtool'), TARGET);
}

if (!existsSync(TARGET) && !succeeds('promtool', ['--version'])) {
  const folder = mkdtempSync(join(tmpdir(), 'turntree-promtool-'));
  try {
    unpack(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  if (!existsSync(TARGET)) {
    console.error('The tests need promtool on the PATH: brew install prometheus, or see prometheus.io/download.');
    process.exit(1);
  }
}
