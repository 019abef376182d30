import type { BackendSrv, BackendSrvRequest, FetchResponse } from '@grafana/runtime';
import { firstValueFrom, Observable } from 'rxjs';
import { withParams } from '../common/params';

async function send<T>(config: BackendSrvRequest, signal: AbortSignal): Promise<FetchResponse<T>> {
  const { method, params, data: body } = config;
  // Without its leading slash a URL resolves against <base>, and so under the sub-path.
  const reply = await fetch(withParams(config.url.replace(/^\//, ''), params), {
    method,
    signal,
    headers: { ...(body !== undefined && { 'content-type': 'application/json' }), ...config.headers },
    body: body === undefined ? undefined : JSON.stringify(body),
  });
  const { ok, status, statusText, headers, redirected, type, url } = reply;
  const isJson = !config.responseType || config.responseType === 'json';
  const data = await (isJson && headers.get('content-type')?.includes('json') ? reply.json() : reply.text());
  // Grafana rejects with a plain object, not an Error.
  if (!ok) throw { status, statusText, config, data: typeof data === 'string' ? { message: data } : data };
  return { ok, status, statusText, headers, redirected, type, url, config, data };
}

function observe<T>(config: BackendSrvRequest): Observable<FetchResponse<T>> {
  return new Observable((subscriber) => {
    const request = new AbortController();
    send<T>(config, request.signal).then(
      (reply) => {
        subscriber.next(reply);
        subscriber.complete();
      },
      (failure) => subscriber.error(failure),
    );
    return () => request.abort();
  });
}

async function dataOf<T>(config: BackendSrvRequest): Promise<T> {
  return (await firstValueFrom(observe<T>(config))).data;
}

export const backendSrv = {
  fetch: observe,
  get: (url, params) => dataOf({ method: 'GET', url, params }),
  post: (url, data) => dataOf({ method: 'POST', url, data }),
} as BackendSrv;
