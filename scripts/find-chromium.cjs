/* eslint-disable @typescript-eslint/no-require-imports -- CommonJS, so that scripts and Jest can both load it */
const { existsSync } = require('node:fs');
const { delimiter, join } = require('node:path');
const { chromium } = require('playwright-core');

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** The browser for tests: TURNTREE_CHROMIUM, one on the PATH, or one that Playwright installed. */
exports.findChromium = () => {
  const { TURNTREE_CHROMIUM: chosen, PATH = '' } = process.env;
  if (chosen && !existsSync(chosen)) throw new Error(`TURNTREE_CHROMIUM names ${chosen}, which does not exist.`);
  const onPath = NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  const onMac = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
  return chosen || [...onPath, onMac, chromium.executablePath()].find((path) => existsSync(path));
};
