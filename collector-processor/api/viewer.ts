import { existsSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import type { Access } from '../receive/access';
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

/** Only pages of the app, in characters that a URL has anyway. So it cannot lead to another site, nor out of an attribute. */
function appPage(address: string | null): string | undefined {
  const { pathname, search } = new URL(`http://turntree/${address?.slice(1) ?? ''}`);
  return address?.startsWith('/a/') && pathname.startsWith('/a/') ? pathname + search : undefined;
}

/** `next` is the page that the reader wanted. */
function signInPage(path: string, next: string | undefined, problem = ''): string {
  const hidden = next ? `<input type="hidden" name="next" value="${next.replaceAll('&', '&amp;')}">` : '';
  return plainPage(
    'Sign in to Turntree',
    `${problem}<p>Open the sign-in link that <code>turntree serve</code> printed, or run <code>turntree open</code> on the same machine.</p>
<p>Or enter the token: <code>TURNTREE_VIEWER_TOKEN</code> if that is set, and otherwise the end of the link.</p>
<form action="${rootFrom(path)}login">
  <label for="token">Viewer token</label>
  <input id="token" name="token" type="password" required autofocus>
  ${hidden}<button>Sign in</button>
</form>`,
  );
}

/** Sets the viewer's cookie, and goes on to the page that was wanted. */
export function serveSignIn(
  request: IncomingMessage,
  response: ServerResponse,
  { pathname, searchParams }: URL,
  access: Access,
): void {
  const next = appPage(searchParams.get('next'));
  let cookie: string;
  try {
    cookie = access.signIn(searchParams.get('token') ?? undefined, request.headers);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return sendHtml(
      response,
      error.status,
      signInPage(pathname, next, '<p role="alert"><b>That token is wrong.</b></p>'),
    );
  }
  // A relative address, so that it also works under a proxy's sub-path.
  const location = `.${next ?? '/'}`;
  response
    .writeHead(303, { 'cache-control': 'no-store', 'referrer-policy': 'no-referrer', 'set-cookie': cookie, location })
    .end();
}

/** Answers every request that is not for ingest or the API. */
export async function serveViewer(
  request: IncomingMessage,
  response: ServerResponse,
  { pathname, search }: URL,
  signedIn: boolean,
): Promise<void> {
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    throw new Refusal(404, 'There is no such request. Telemetry goes to /v1/traces, /v1/logs and /v1/metrics.');
  }
  if (!signedIn) return sendHtml(response, 401, signInPage(pathname, appPage(pathname + search)));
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
