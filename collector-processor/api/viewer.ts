import { existsSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { Refusal } from '../receive/refusal';
import { rootFrom, sendAsset, sendHtml, VIEWER_FOLDER, viewerPage } from './viewer-files';

/** A page that needs no script and no other file. */
function plainPage(title: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="dark light">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>
  main { max-width: 34rem; margin: 15vh auto; padding: 1rem; font: 16px/1.5 system-ui, sans-serif }
  h1 { font-weight: 400 }
  form { display: flex; align-items: center; gap: 0.5rem }
  input, button { padding: 0.4rem 0.8rem; font: inherit }
  input { flex: 1; min-width: 0 }
</style>
<main><h1>${title}</h1>${body}</main>`;
}

function signInPage(path: string): string {
  return plainPage(
    'Sign in to Turntree',
    `<p>Open the sign-in link that <code>turntree serve</code> printed, or run <code>turntree open</code> on the same machine.</p>
<p>Or enter the token: <code>TURNTREE_VIEWER_TOKEN</code> if that is set, and otherwise the end of the link.</p>
<form action="${rootFrom(path)}login">
  <label for="token">Viewer token</label>
  <input id="token" name="token" type="password" required autofocus>
  <button>Sign in</button>
</form>`,
  );
}

/** Answers every request that is not for ingest or the API. */
export async function serveViewer(
  request: IncomingMessage,
  response: ServerResponse,
  { pathname }: URL,
  signedIn: boolean,
): Promise<void> {
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    throw new Refusal(404, 'There is no such request. Telemetry goes to /v1/traces, /v1/logs and /v1/metrics.');
  }
  if (!signedIn) return sendHtml(response, 401, signInPage(pathname));
  if (pathname !== '/' && !pathname.startsWith('/a/')) {
    if (await sendAsset(request, response, pathname)) return;
    return sendHtml(
      response,
      404,
      plainPage('Page not found', `<p><a href="${rootFrom(pathname)}">Go to the turns</a></p>`),
    );
  }
  if (!existsSync(join(VIEWER_FOLDER, 'index.html'))) {
    return sendHtml(response, 503, plainPage('The viewer is not built', '<p>Run <code>npm run build</code>.</p>'));
  }
  sendHtml(response, 200, await viewerPage(pathname));
}
