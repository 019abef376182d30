// Packs the built plugin as Grafana expects: one folder, named by the app's id. `turntree plugin-zip` hands it out.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { zipSync } from 'fflate';

const folder = 'grafana-plugin/dist';
const { id } = JSON.parse(readFileSync(join(folder, 'plugin.json'), 'utf8'));
const files = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
const entries = files.map((path) => [`${id}/${path.replaceAll(sep, '/')}`, readFileSync(join(folder, path))]);
const zip = 'dist/grafana-plugin.zip';
mkdirSync(dirname(zip), { recursive: true });
writeFileSync(zip, zipSync(Object.fromEntries(entries), { os: 3, attrs: 0o100644 * 2 ** 16 }));
