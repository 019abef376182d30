import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import type { ErrorReply } from '../../schema/api';
import { handleIngest } from '../receive/http';
import type { Receiver } from '../receive/receiver';
import { asRefusal, Refusal } from '../receive/refusal';
import { QueryTimeout } from '../store/database';
import { ServerUnreachable } from '../store/server';
import { prometheusText } from './prometheus';
import { JsonText, type ApiContext, type Route } from './route';
import { ROUTES } from './routes';
import { serveSignIn, serveViewer } from './viewer';

const API = '/api/v1/';
const PRIVATE = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff', 'referrer-policy': 'no-referrer' };

export interface Services {
  receiver: Receiver;
  context: ApiContext;
  /** Names this store, so that `turntree import` knows what it has sent to it. */
  storeId: string;
  /** Answers a request under /admin/, whose token has been checked. */
  admin(request: IncomingMessage, response: ServerResponse, url: URL): Promise<void>;
}

function send(response: ServerResponse, status: number, type: string, text: string): void {
  const body = Buffer.from(text);
  response
    .writeHead(status, { ...PRIVATE, 'content-type': `${type}; charset=utf-8`, 'content-length': body.length })
    .end(body);
}

export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  send(response, status, 'application/json', value instanceof JsonText ? value.text : JSON.stringify(value));
}

function decodePart(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw new Refusal(400, 'The path is not properly percent-encoded.');
  }
}

function findRoute(method: string | undefined, path: string): { route: Route; parts: string[] } {
  const given = path.split('/');
  const fitting = ROUTES.filter((route) => {
    const wanted = route.path.split('/');
    return wanted.length === given.length && wanted.every((part, i) => part.startsWith(':') || part === given[i]);
  });
  const route = fitting.find((candidate) => (candidate.method ?? 'GET') === method);
  if (!route) throw new Refusal(fitting.length ? 405 : 404, `There is no ${method} request at this path.`);
  return {
    route,
    parts: route.path.split('/').flatMap((part, i) => (part.startsWith(':') ? [decodePart(given[i]!)] : [])),
  };
}

async function answer(services: Services, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const {
    receiver: { access },
    context,
  } = services;
  const url = new URL(`http://turntree${request.url?.startsWith('/') ? request.url : '/'}`);
  const { pathname, searchParams: query } = url;
  if (pathname === '/healthz') return sendJson(response, 200, { storeId: services.storeId });
  if (pathname === '/login') return serveSignIn(request, response, url, access);
  if (pathname.startsWith('/admin/')) {
    access.requireAdmin(request.headers);
    return services.admin(request, response, url);
  }
  if (!pathname.startsWith('/api/') && pathname !== '/metrics')
    return serveViewer(request, response, url, access.isViewer(request.headers));

  access.requireViewer(request.headers, request.method);
  if (pathname === '/metrics') return send(response, 200, 'text/plain; version=0.0.4', await prometheusText(context));
  const { route, parts } = findRoute(request.method, pathname.startsWith(API) ? pathname.slice(API.length) : '');
  sendJson(response, 200, await route.handle(context, { parts, query, raw: request }));
}

function refusalFor(error: unknown): Refusal {
  if (error instanceof QueryTimeout) return new Refusal(504, `${error.message} Narrow it.`);
  return error instanceof ServerUnreachable ? new Refusal(503, error.message) : asRefusal(error);
}

/** One port serves ingest, the API and the viewer. */
export function httpListener(services: Services): RequestListener {
  return (request, response) => {
    const target = request.url ?? '';
    if (target.startsWith('/v1/'))
      return void handleIngest(services.receiver, request, response, target.split('?', 1)[0]!);
    answer(services, request, response).catch((error: unknown) => {
      const { status, message } = refusalFor(error);
      if (response.headersSent) response.destroy();
      else sendJson(response, status, { error: message } satisfies ErrorReply);
    });
  };
}
