import type { IncomingMessage, ServerResponse } from 'node:http';

/** Answers every request that is not for ingest or the API. */
export async function serveViewer(
  _request: IncomingMessage,
  response: ServerResponse,
  _url: URL,
  signedIn: boolean,
): Promise<void> {
  response.writeHead(signedIn ? 404 : 401).end();
}
