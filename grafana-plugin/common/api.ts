import { getBackendSrv, getDataSourceSrv, isFetchError, type BackendSrvRequest } from '@grafana/runtime';
import { useCallback, useEffect, useMemo, useState } from 'react';
import { firstValueFrom, fromEvent, NEVER, takeUntil } from 'rxjs';
import { DATA_SOURCE_ID } from './ids';
import { withParams, type Params } from './params';

/** Paths are relative to /api/v1, as in `get('turns')`. A failed request rejects with an `ApiError`. */
export interface Api {
  get<T>(path: string, params?: Params, signal?: AbortSignal): Promise<T>;
  post<T>(path: string, body: unknown): Promise<T>;
}

export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 when no reply came. */
    readonly status = 0,
  ) {
    super(message);
  }
}

const UNREACHABLE = 'The collector cannot be reached. Check that "turntree serve" is running';

/** Grafana rejects with a plain object, and its proxy answers 400, 502 or 504 in place of the collector. */
function toApiError(failure: unknown): ApiError {
  if (!isFetchError(failure) || failure.status <= 0) return new ApiError(`${UNREACHABLE}.`);
  const { status, data } = failure;
  const said: unknown = data?.error ?? data?.message ?? data;
  const text = typeof said === 'string' ? said : '';
  if (status === 401) return new ApiError('You are signed out. Reload the page to sign in again.', status);
  if (status === 400 && /authentication to data source failed/i.test(`${text} ${data?.message}`)) {
    return new ApiError("The collector refused the data source's token. Set it to the viewer token.", 401);
  }
  if (status === 502) return new ApiError(`${UNREACHABLE}, and that Grafana can reach the data source's URL.`, status);
  if (status === 504) return new ApiError('The collector took too long to answer. Try a shorter time range.', status);
  return new ApiError(text || `The request failed with status ${status}.`, status);
}

export function createApi(baseUrl: string): Api {
  async function send<T>(request: BackendSrvRequest, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    const url = `${baseUrl}/api/v1/${request.url.replace(/^\//, '')}`;
    const reply = getBackendSrv().fetch<T>({ ...request, url, showErrorAlert: false, showSuccessAlert: false });
    try {
      return (await firstValueFrom(reply.pipe(takeUntil(signal ? fromEvent(signal, 'abort') : NEVER)))).data;
    } catch (failure) {
      signal?.throwIfAborted();
      throw toApiError(failure);
    }
  }
  return {
    get: (path, params, signal) => send({ method: 'GET', url: withParams(path, params) }, signal),
    post: (path, data) => send({ method: 'POST', url: path, data }),
  };
}

function refuse(): Promise<never> {
  return Promise.reject(new ApiError('There is no Turntree data source. Add one under Connections › Data sources.'));
}

/** The API behind the Turntree data source with this uid, or else behind the default or first one. */
export function useApi(uid?: string): Api {
  return useMemo(() => {
    const sources = getDataSourceSrv().getList({ pluginId: DATA_SOURCE_ID });
    const source = sources.find((one) => one.uid === uid) ?? sources.find((one) => one.isDefault) ?? sources[0];
    return source ? createApi(source.url ?? '') : { get: refuse, post: refuse };
  }, [uid]);
}

export interface Query<T> {
  data: T | undefined;
  /** A failed refresh sets this and keeps `data`. */
  error: ApiError | undefined;
  /** There is no answer yet for this path and these parameters. */
  loading: boolean;
  reload: () => void;
}

export interface QueryOptions {
  /** Asks again this long after each answer, while the tab is visible. */
  refreshMs?: number;
  /** Asks again this long after a failure. */
  retryMs?: number;
  /** Keeps the last data until the answer for new parameters comes. */
  keepPrevious?: boolean;
  /** Starts from the last answer to the same question, so that Back finds a page as it was left. */
  remember?: boolean;
}

const REMEMBERED_ANSWERS = 10;
const remembered = new Map<string, unknown>();

function rememberAnswer(key: string, data: unknown): void {
  remembered.delete(key);
  remembered.set(key, data);
  if (remembered.size > REMEMBERED_ANSWERS) remembered.delete(remembered.keys().next().value!);
}

/** Runs `load` whenever `key` changes. A null key loads nothing. */
export function useLoaded<T>(
  key: string | null,
  load: (api: Api, signal: AbortSignal) => Promise<T>,
  { refreshMs, retryMs = refreshMs, keepPrevious, remember }: QueryOptions = {},
): Query<T> {
  const api = useApi();
  const [answer, setAnswer] = useState<{ key?: string; data?: T; error?: ApiError }>(() =>
    remember && key !== null && remembered.has(key) ? { key, data: remembered.get(key) as T } : {},
  );
  const [round, setRound] = useState(0);
  const reload = useCallback(() => setRound((count) => count + 1), []);

  useEffect(() => {
    if (key === null) return;
    const request = new AbortController();
    const { signal } = request;
    load(api, signal).then(
      (data) => {
        if (remember) rememberAnswer(key, data);
        if (!signal.aborted) setAnswer({ key, data });
      },
      (error) =>
        signal.aborted || setAnswer((last) => ({ key, error, data: last.key === key ? last.data : undefined })),
    );
    return () => request.abort();
    // eslint-disable-next-line react-hooks/exhaustive-deps -- `key` stands for all that `load` reads
  }, [api, key, round]);

  useEffect(() => {
    const pause = answer.error ? retryMs : refreshMs;
    if (!pause || answer.key !== key) return;
    const timer = setInterval(() => {
      if (document.hidden) return;
      clearInterval(timer);
      reload();
    }, pause);
    return () => clearInterval(timer);
  }, [answer, key, refreshMs, retryMs, reload]);

  const current = answer.key === key;
  return {
    data: current || keepPrevious ? answer.data : undefined,
    error: current ? answer.error : undefined,
    loading: key !== null && !current,
    reload,
  };
}

/** GETs `path`. A null path asks for nothing. */
export function useQuery<T>(path: string | null, params?: Params, options?: QueryOptions): Query<T> {
  const url = path === null ? null : withParams(path, params);
  return useLoaded(url, (api, signal) => api.get<T>(url!, undefined, signal), options);
}
