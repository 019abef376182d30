import { deepStrictEqual } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Request } from '../../tests/support/recordings';
import type { Load, Sums } from '../load/load';
import { cpuSecondsFor } from './cpu';
import { get, httpSender, type Send, type Server } from './http';
import { secondsFor } from './timing';

/** Requests in flight, as from a team's agents. */
export const SENDERS = 32;
const POLL_MS = 10;

export async function sendAll(requests: Request[], send: Send, senders = SENDERS) {
  const queue = requests.values();
  const sender = async () => {
    for (const request of queue) await send(request);
  };
  await Promise.all(Array.from({ length: senders }, sender));
}

/** Waits until all that was acknowledged can be queried. */
export async function settle(server: Server) {
  for (;;) {
    const { pending, storeError, failedSessions } = await get(server, 'status');
    if (storeError || failedSessions?.length) throw new Error(storeError ?? JSON.stringify(failedSessions));
    if (!pending) return;
    await sleep(POLL_MS);
  }
}

/** From the first request until the last record can be queried. */
export async function ingest(server: Server, { requests }: Load, send = httpSender(server)) {
  let seconds: number;
  const cpuSeconds = await cpuSecondsFor(server.pid, async () => {
    seconds = await secondsFor(() => sendAll(requests, send).then(() => settle(server)));
  });
  return { seconds, cpuSeconds };
}

/** Throws unless the collector's whole store has these sums. */
export async function checkSums(collector: Server, sums: Sums) {
  const metrics = Object.keys(sums);
  const { rows } = await get(collector, `figures?${metrics.map((name) => `metric=${name}`).join('&')}`);
  deepStrictEqual(Object.fromEntries(metrics.map((name) => [name, rows[0].values[name] ?? 0])), sums);
}
