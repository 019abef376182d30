// Packs recording folders (wire.jsonl, truth.json, home/) into tests/fixtures/recordings/<vendor>/<name>.json.br.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { brotliCompressSync, constants } from 'node:zlib';

function requestOf(line, { vendor, httpHooks }) {
  if (line.channel !== 'hook') {
    if (line.json)
      return { path: line.path, headers: { 'content-type': 'application/json' }, text: JSON.stringify(line.json) };
    const headers = {
      'content-type': line.headers['content-type'],
      'content-encoding': line.headers['content-encoding'] || undefined,
    };
    return { path: line.path, headers, base64: line.base64 };
  }
  const time = httpHooks ? undefined : String(line.t);
  const headers = {
    'content-type': 'application/json',
    'x-turntree-time': time,
    traceparent: line.env?.TRACEPARENT || undefined,
  };
  return { path: `/v1/hooks/${vendor}`, headers, text: JSON.stringify(line.json) };
}

function filesIn(home) {
  const files = existsSync(home)
    ? readdirSync(home, { recursive: true, withFileTypes: true }).filter((file) => file.isFile())
    : [];
  const paths = files.map((file) => join(file.parentPath, file.name)).sort();
  return Object.fromEntries(paths.map((path) => [relative(home, path), readFileSync(path, 'latin1')]));
}

for (const folder of process.argv.slice(2).map((path) => resolve(path))) {
  const truth = JSON.parse(readFileSync(join(folder, 'truth.json'), 'utf8'));
  const lines = readFileSync(join(folder, 'wire.jsonl'), 'utf8').trim().split('\n');
  const packed = {
    truth,
    requests: lines.map((line) => requestOf(JSON.parse(line), truth)),
    home: filesIn(join(folder, 'home')),
  };
  const target = join('tests/fixtures/recordings', truth.vendor);
  mkdirSync(target, { recursive: true });
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };
  writeFileSync(join(target, `${basename(folder)}.json.br`), brotliCompressSync(JSON.stringify(packed), { params }));
}
