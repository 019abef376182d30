import { findRunningCollector, readViewerToken } from '../data-folder';
import { asString } from '../record/values';
import { UserError } from '../user-error';
import { authorization, normaliseEndpoint, resolveConnection } from './connection';
import { reasonIn, request } from './request';
import { printable } from './terminal';

export interface ViewerOptions {
  dataDir: string;
  endpoint?: string;
}

/** A collector, and the right to read from it. */
export interface Viewer {
  endpoint: string;
  token: string;
}

/** The token in the data folder goes only to the collector that runs on that folder. */
export async function findViewer({ dataDir, endpoint: given }: ViewerOptions): Promise<Viewer> {
  const local = (await findRunningCollector(dataDir))?.url;
  const endpoint = given ? normaliseEndpoint(given) : (local ?? resolveConnection().endpoint);
  const isLocal = endpoint.replace('//localhost:', '//127.0.0.1:') === local;
  const token = asString(process.env.TURNTREE_VIEWER_TOKEN?.trim()) ?? (isLocal ? readViewerToken(dataDir) : undefined);
  if (token) return { endpoint, token };
  await request(endpoint, '/healthz');
  throw new UserError(
    `Reading from ${endpoint} needs its viewer token. Set TURNTREE_VIEWER_TOKEN, or pass the collector's --data-dir.`,
  );
}

/** Asks the query API. */
export async function read<Reply>({ endpoint, token }: Viewer, path: string): Promise<Reply> {
  const reply = await request(endpoint, `/api/v1/${path}`, { headers: authorization(token) });
  if (reply.status === 401)
    throw new UserError(`${endpoint} does not accept the viewer token. Set TURNTREE_VIEWER_TOKEN to its own.`);
  if (!reply.ok) throw new UserError(printable(await reasonIn(reply)));
  return (await reply.json()) as Reply;
}
