// Builds the plugin and packs it as Grafana expects: one folder, named by the app's id.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { zipSync } from 'fflate';
import { buildPlugins } from './build-modules.mjs';

const folder = 'dist/.cache/plugin-zip';
await buildPlugins(folder);
const { id, info } = JSON.parse(readFileSync(join(folder, 'plugin.json'), 'utf8'));
const files = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
const entries = files.map((path) => [`${id}/${path.replaceAll(sep, '/')}`, readFileSync(join(folder, path))]);
const zip = process.argv[2] ?? `${id}-${info.version}.zip`;
writeFileSync(zip, zipSync(Object.fromEntries(entries), { level: 9, os: 3, attrs: 0o100644 * 2 ** 16 }));
console.log(zip);
