import { authorization, type Connection } from '../connection';

/** One hook event, ready to send. Sent again, it is the same record, so it counts once. */
export interface Message {
  vendor: string;
  time: number;
  traceparent?: string;
  /** Whether the body may hold prompts and output. */
  hasContent: boolean;
  body: string;
}

/** `refused` will never be accepted. `slow` and `failed` may be, later. */
export type Outcome = 'delivered' | 'refused' | 'slow' | 'failed';

/** Faults of the message itself. A wrong token or address can be put right, so 401 and 404 are not among them. */
const REFUSALS = new Set([400, 413, 415, 422]);

/** Uses `node:http`, as `fetch` takes longer to load than the hook may run. It never rejects. */
export async function post({ endpoint, token }: Connection, message: Message, timeoutMs: number): Promise<Outcome> {
  const { request } = endpoint.startsWith('https:') ? await import('node:https') : await import('node:http');
  const headers = {
    'content-type': 'application/json',
    'x-turntree-time': String(message.time),
    ...(message.traceparent && { traceparent: message.traceparent }),
    ...authorization(token),
  };
  let timer: NodeJS.Timeout | undefined;
  const outcome = new Promise<Outcome>((resolve) => {
    const sending = request(`${endpoint}/v1/hooks/${message.vendor}`, { method: 'POST', headers }, (reply) => {
      const status = reply.on('error', () => {}).resume().statusCode ?? 0;
      resolve(status >= 200 && status < 300 ? 'delivered' : REFUSALS.has(status) ? 'refused' : 'failed');
    });
    timer = setTimeout(() => {
      resolve('slow');
      sending.destroy();
    }, timeoutMs);
    sending.on('error', () => resolve('failed')).end(message.body);
  });
  return outcome.catch((): Outcome => 'failed').finally(() => clearTimeout(timer));
}
