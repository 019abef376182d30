import { realpathSync } from 'node:fs';
import { packagePath } from '../package';
import { ifExists } from './files';

/** Package managers keep these links across upgrades, while the file behind them moves. */
const STABLE_LINKS = [
  '/opt/homebrew/bin/node',
  '/home/linuxbrew/.linuxbrew/bin/node',
  '/usr/local/bin/node',
  '/usr/bin/node',
];

/** Starts Turntree whatever the PATH is. Every shell on Windows takes forward slashes, and some take nothing else. */
export function ownCommand(): string[] {
  const node = STABLE_LINKS.find((link) => ifExists(() => realpathSync(link)) === process.execPath) ?? process.execPath;
  const words = [node, packagePath('dist', 'turntree.js')];
  return process.platform === 'win32' ? words.map((word) => word.replaceAll('\\', '/')) : words;
}

/** What to tell a user who runs Turntree from a place that npm may empty. */
export function temporaryPlaceNote(): string | undefined {
  return /[/\\]_npx[/\\]/.test(packagePath())
    ? "Turntree is running from npx's cache, which npm may empty. Run `npm install -g turntree`, and this command again."
    : undefined;
}
