import { readFile, stat } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { extname, join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { packagePath, VERSION } from '../package';

export const VIEWER_FOLDER = packagePath('grafana-plugin/host/dist');

/** Grafana serves each plugin, nested or not, under its own id. */
const PLUGIN_FOLDERS = new Map([
  ['turntree-agents-app', packagePath('grafana-plugin/dist')],
  ['turntree-agents-datasource', packagePath('grafana-plugin/dist/datasource')],
  ['turntree-waterfall-panel', packagePath('grafana-plugin/dist/panel')],
]);

const CONTENT_TYPES: Record<string, string> = {
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

/** No part can start with a dot or hold an escape, so no such path leaves its folder. */
const ASSET_PATH = /^\/public(\/\w[\w.-]*)+$/;

/** Nothing remote loads and no inline script runs. Grafana's components need inline styles. */
const SECURITY_HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self'; " +
    "connect-src 'self'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
};

export function sendHtml(response: ServerResponse, status: number, html: string): void {
  response.writeHead(status, {
    ...SECURITY_HEADERS,
    'content-type': 'text/html; charset=utf-8',
    'cache-control': 'no-store',
  });
  response.end(html);
}

/** The way from `path` to the root. It is relative, so that it also holds behind a proxy that adds a sub-path. */
export function rootFrom(path: string): string {
  return '../'.repeat(path.split('/').length - 2) || './';
}

export async function viewerPage(path: string, folder = VIEWER_FOLDER): Promise<string> {
  return (await readFile(join(folder, 'index.html'), 'utf8')).replace(
    '<base href="/"',
    `<base href="${rootFrom(path)}"`,
  );
}

function fileOf(path: string, folder: string): string | undefined {
  if (!ASSET_PATH.test(path)) return undefined;
  const [, , area, id, ...rest] = path.split('/');
  const plugin = area === 'plugins' && PLUGIN_FOLDERS.get(id!);
  return plugin ? join(plugin, ...rest) : join(folder, path);
}

const compressed = new Map<string, { etag: string; body: Promise<Buffer> }>();

async function gzipped(file: string, etag: string): Promise<Buffer> {
  const content = await readFile(file);
  if (compressed.get(file)?.etag !== etag) compressed.set(file, { etag, body: promisify(gzip)(content) });
  return compressed.get(file)!.body;
}

/** Sends the script, style, icon or font at `path`. False if there is none. */
export async function sendAsset(
  request: IncomingMessage,
  response: ServerResponse,
  path: string,
  folder = VIEWER_FOLDER,
): Promise<boolean> {
  const file = fileOf(path, folder);
  const type = CONTENT_TYPES[extname(path)];
  const stats = file && type && (await stat(file).catch(() => undefined));
  if (!stats || !stats.isFile()) return false;

  const etag = `W/"${VERSION}-${stats.size}-${stats.mtimeMs}"`;
  const isCode = /^text|json$/.test(type);
  // Code is checked at every load, so that an upgrade shows at once.
  const caching = {
    etag,
    vary: 'accept-encoding',
    'cache-control': `private, ${isCode ? 'no-cache' : 'max-age=86400'}`,
  };
  if (request.headers['if-none-match'] === etag) {
    response.writeHead(304, caching).end();
    return true;
  }
  const compress = isCode && /\bgzip\b/.test(request.headers['accept-encoding'] ?? '');
  const body = await (compress ? gzipped(file, etag) : readFile(file));
  response.writeHead(200, {
    ...SECURITY_HEADERS,
    ...caching,
    ...(compress && { 'content-encoding': 'gzip' }),
    'content-type': type,
    'content-length': body.length,
  });
  response.end(body);
  return true;
}
