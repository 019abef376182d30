// A lean keep-alive client. `fetch` would take much of the CPU from the server that is being measured.
import { Agent, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { VIEWER_TOKEN } from '../../tests/support/collector';
import type { Request } from '../../tests/support/recordings';
import { firstAndMedian } from './timing';

export interface Server {
  url: string;
  pid: number;
}

export type Send = (request: Request) => Promise<void>;

/** With a timeout, the agent closes an idle connection before the server says that it would. */
const agent = new Agent({ keepAlive: true, timeout: 300_000 });

/** `ms` runs to the reply's last byte. */
export function exchange(url: string, headers = {}, body?: string | Buffer) {
  return new Promise<{ status: number; text: string; ms: number }>((resolve, reject) => {
    const start = performance.now();
    request(url, { agent, headers, method: body === undefined ? 'GET' : 'POST' }, (reply) => {
      const chunks = [];
      reply.on('data', (chunk) => chunks.push(chunk)).on('error', reject);
      reply.on('end', () =>
        resolve({ ms: performance.now() - start, status: reply.statusCode, text: Buffer.concat(chunks).toString() }),
      );
    })
      .on('error', reject)
      .end(body);
  });
}

/** Like an exporter, it sends again what a busy server turns away. A reply that rejects any record is a failure. */
export function httpSender({ url }: Server, extraHeaders = {}): Send {
  return async ({ path, headers, body }) => {
    for (let attempt = 1; ; attempt++) {
      const { status, text } = await exchange(url + path, { ...headers, ...extraHeaders }, body);
      if (status < 300 && ['', '{}'].includes(text)) return;
      if (status !== 503 || attempt === 100) throw new Error(`POST ${path}: ${status} ${text}`);
      await sleep(100);
    }
  };
}

const API_HEADERS = { authorization: `Bearer ${VIEWER_TOKEN}`, 'content-type': 'application/json' };

/** `path` is under /api/v1/. With a body, it is a POST. */
export const tryApi = ({ url }: Server, path: string, body?: object) =>
  exchange(`${url}/api/v1/${path}`, API_HEADERS, body && JSON.stringify(body));

export async function callApi(server: Server, path: string, body?: object) {
  const { status, text, ms } = await tryApi(server, path, body);
  if (status >= 300) throw new Error(`${path}: ${status} ${text}`);
  return { reply: JSON.parse(text), ms };
}

export const get = async (server: Server, path: string) => (await callApi(server, path)).reply;

export interface Query {
  path: string | ((round: number) => string);
  body?: object;
  isRight(reply): unknown;
}

export function timeQuery(server: Server, { path: pathOf, body, isRight }: Query) {
  return firstAndMedian(async (round) => {
    const path = typeof pathOf === 'string' ? pathOf : pathOf(round);
    const { reply, ms } = await callApi(server, path, body);
    if (!isRight(reply)) throw new Error(`${path} gave a wrong reply: ${JSON.stringify(reply).slice(0, 1000)}`);
    return ms;
  });
}
