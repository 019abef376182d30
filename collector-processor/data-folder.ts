// The data folder: where it is, and the small private files in it.
import envPaths from 'env-paths';
import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, asString, parseEmbedded } from './record/values';
import { messageOf, UserError } from './user-error';

/** How to reach the collector that last started on a folder. Whoever can read this may purge and back up. */
export interface RunningCollector {
  url: string;
  adminToken: string;
}

export function defaultDataDir(): string {
  return envPaths('turntree', { suffix: '' }).data;
}

export function newToken(): string {
  return randomBytes(24).toString('base64url');
}

/** The folder holds prompts and source code, so only its owner may enter it. */
export function prepareDataDir(dataDir: string): void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    chmodSync(dataDir, 0o700);
  } catch (cause) {
    throw new UserError(`The data folder ${dataDir} cannot be used: ${messageOf(cause)}. Pass another --data-dir.`, {
      cause,
    });
  }
}

function readPrivate(dataDir: string, name: string): string | undefined {
  const path = join(dataDir, name);
  return existsSync(path) ? asString(readFileSync(path, 'utf8').trim()) : undefined;
}

function writePrivate(dataDir: string, name: string, text: string): string {
  const path = join(dataDir, name);
  writeFileSync(`${path}.new`, `${text}\n`, { mode: 0o600, flush: true });
  renameSync(`${path}.new`, path);
  return text;
}

/** The token that was generated into the folder, if one was. */
export function readViewerToken(dataDir: string): string | undefined {
  return readPrivate(dataDir, 'viewer-token');
}

export function ensureViewerToken(dataDir: string): string {
  return readViewerToken(dataDir) ?? writePrivate(dataDir, 'viewer-token', newToken());
}

export function ensureStoreId(dataDir: string): string {
  return readPrivate(dataDir, 'store-id') ?? writePrivate(dataDir, 'store-id', newToken());
}

export function ensureAdminToken(dataDir: string): string {
  return readPrivate(dataDir, 'admin-token') ?? writePrivate(dataDir, 'admin-token', newToken());
}

/** On a full disk the old note makes room for the new one. If it does not, the collector still serves what it has. */
export function noteAddress(dataDir: string, url: string): void {
  if (readPrivate(dataDir, 'address') === url) return;
  try {
    rmSync(join(dataDir, 'address'), { force: true });
    writePrivate(dataDir, 'address', url);
  } catch (error) {
    console.error(`Other commands will not find this collector through its data folder: ${messageOf(error)}`);
  }
}

/** The collector that is running on this folder now, if any. */
export async function findRunningCollector(dataDir: string): Promise<RunningCollector | undefined> {
  const [url, adminToken, storeId] = ['address', 'admin-token', 'store-id'].map((name) => readPrivate(dataDir, name));
  if (!url || !adminToken) return undefined;
  // Another program may have the port by now, so the token is not sent before the store's id is seen.
  const health = await fetch(`${url}/healthz`, { signal: AbortSignal.timeout(5000) }).then(
    (reply) => reply.text(),
    () => '',
  );
  return asObject(parseEmbedded(health))?.storeId === storeId ? { url, adminToken } : undefined;
}
