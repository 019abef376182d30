// Paths leave out Grafana's sub-path, as `Link`, `TextLink`, `locationService` and data links expect.
// A plain anchor or a `LinkButton` needs `hrefOf(path)`.
import { config } from '@grafana/runtime';
import type { TurnsQuery } from '../../schema/api';
import { APP_ID } from './ids';
import { withParams } from './params';

export const APP_ROOT = `/a/${APP_ID}`;

/** The API's filters. `from` and `to` may also be relative, as in `now-7d`. */
export type ListParams = Omit<TurnsQuery, 'from' | 'to'> & { from?: number | string; to?: number | string };

export function turnPath(turnId: string, agentId?: string | null): string {
  const turn = `${APP_ROOT}/turn/${encodeURIComponent(turnId)}`;
  return agentId ? `${turn}/agent/${encodeURIComponent(agentId)}` : turn;
}

/** `vendor` tells apart two senders that use one id. */
export function sessionPath(id: string, vendor?: string): string {
  return withParams(`${APP_ROOT}/sessions/${encodeURIComponent(id)}`, { vendor });
}

export function turnsPath(filters?: ListParams): string {
  return withParams(`${APP_ROOT}/turns`, filters);
}

export function sessionsPath(filters?: ListParams): string {
  return withParams(`${APP_ROOT}/sessions`, filters);
}

export function hrefOf(path: string): string {
  return config.appSubUrl + path;
}
