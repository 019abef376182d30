import { rmSync } from 'node:fs';
import { userInfo } from 'node:os';
import type { Context } from '../../schema/turn';
import { asObject, asString, parseEmbedded } from '../record/values';
import { UserError } from '../user-error';
import { clientPath, readText, writePrivately } from './files';
import { repositoryOf } from './repository';

export const DEFAULT_ENDPOINT = 'http://127.0.0.1:4318';

/** With `minimal`, no prompt, reply, tool argument or output leaves the machine. */
export type Capture = 'minimal' | 'full';

export interface Connection {
  /** With no slash at the end. */
  endpoint: string;
  token?: string;
  capture: Capture;
  user?: string;
  team?: string;
}

/** What the command line says. `vendor` picks that vendor's saved capture choice. */
export type ConnectionOptions = Partial<Connection> & { vendor?: string };

/** Kept by endpoint, so that a token goes only to the collector that it was saved for. */
interface Saved {
  latest?: string;
  endpoints?: Record<string, { token?: string; user?: string; team?: string; capture?: Record<string, Capture> }>;
}

const savedPath = (): string => clientPath('connection.json');

/** Each value comes from the options, else the environment, else what `turntree install` saved, else the default. */
export function resolveConnection(options: ConnectionOptions = {}, env = process.env): Connection {
  const { latest, endpoints } = readSaved();
  const endpoint = normaliseEndpoint(options.endpoint ?? asString(env.TURNTREE_ENDPOINT) ?? latest ?? DEFAULT_ENDPOINT);
  const saved = endpoints?.[endpoint];
  return {
    endpoint,
    token: options.token ?? asString(env.TURNTREE_INGEST_TOKEN?.trim()) ?? saved?.token,
    capture:
      options.capture ??
      savedCapture(saved?.capture ?? {}, options.vendor) ??
      (isLoopback(endpoint) ? 'full' : 'minimal'),
    user: asString(options.user ?? saved?.user) ?? accountName(env),
    team: asString(options.team ?? env.TURNTREE_TEAM ?? saved?.team),
  };
}

/** A choice of `minimal` for one vendor also covers those with no choice of their own. A choice of `full` does not. */
function savedCapture(choices: Record<string, Capture>, vendor: string | undefined): Capture | undefined {
  if (vendor === undefined) return Object.values(choices).includes('minimal') ? 'minimal' : Object.values(choices)[0];
  return choices[vendor] ?? Object.values(choices).find((choice) => choice === 'minimal');
}

export function hasChosenMinimal(endpoint: string, vendor: string): boolean {
  return readSaved().endpoints?.[endpoint]?.capture?.[vendor] === 'minimal';
}

/** Deletes the saved tokens and choices. */
export function forgetConnections(): void {
  rmSync(savedPath(), { force: true });
}

/** A project's team and its choice of `full` are its own, and do not become the defaults. */
export function saveConnection(
  { endpoint, capture, token, user, team }: Connection,
  vendor: string,
  isForProject: boolean,
): void {
  const { endpoints } = readSaved();
  const before = endpoints?.[endpoint];
  const choice = isForProject && capture === 'full' ? {} : { [vendor]: capture };
  const entry = { token, user, team: isForProject ? before?.team : team, capture: { ...before?.capture, ...choice } };
  const saved: Saved = { latest: endpoint, endpoints: { ...endpoints, [endpoint]: entry } };
  writePrivately(savedPath(), `${JSON.stringify(saved, null, 2)}\n`);
}

function readSaved(): Saved {
  const text = readText(savedPath())?.trim();
  const saved = text ? asObject(parseEmbedded(text)) : {};
  if (!saved)
    throw new UserError(`${savedPath()} is not a JSON object. Delete it, and run \`turntree install\` again.`);
  return saved as Saved;
}

export function normaliseEndpoint(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.username || url?.password || url?.search) {
    throw new UserError('The endpoint must hold no credentials and no query. Give the token in TURNTREE_INGEST_TOKEN.');
  }
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new UserError(`The endpoint must be an http or https URL, such as ${DEFAULT_ENDPOINT}, not "${text}".`);
  }
  return url.origin + url.pathname.replace(/(\/v1\/(traces|logs|metrics))?\/*$/, '');
}

export function isLoopback(endpoint: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(endpoint).hostname);
}

export function authorization(token: string | undefined): Record<string, string> {
  return token ? { authorization: `Bearer ${token}` } : {};
}

/** Who works in a folder, and on what. What is not known is left out. */
export function contextOfFolder({ user, team }: Connection, folder: string | undefined): Partial<Context> {
  return { ...(user && { user }), ...(team && { team }), ...(folder && repositoryOf(folder)) };
}

function accountName(env: NodeJS.ProcessEnv): string | undefined {
  try {
    return userInfo().username;
  } catch {
    // A container's user often has no account.
    return asString(env.USER);
  }
}
