// Hashes all that decides the derived rows. A collector rebuilds its store when this differs from what made them.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FOLDERS = ['schema', ...['vendors', 'evaluate', 'assemble'].map((layer) => `collector-processor/${layer}`)];
const FILES = ['collector-processor/store/derived-rows.ts', 'node_modules/@pydantic/genai-prices/package.json'];

const sources = FOLDERS.flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)));
const hash = createHash('sha256');
for (const path of [...sources.filter((name) => name.endsWith('.ts') && !name.endsWith('.test.ts')).sort(), ...FILES])
  hash.update(readFileSync(path));
mkdirSync('dist', { recursive: true });
writeFileSync('dist/assembly-id.txt', hash.digest('hex').slice(0, 16));
