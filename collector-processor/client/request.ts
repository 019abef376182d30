import { cutText } from '../record/text';
import { asObject, asString, parseEmbedded } from '../record/values';
import { messageOf, UserError } from '../user-error';

const TIMEOUT_MS = 120_000;
const MAX_REASON_LENGTH = 300;

/** A redirect is not followed, so prompts and tokens go to the given endpoint alone. */
export async function request(endpoint: string, path: string, init: RequestInit = {}): Promise<Response> {
  try {
    return await fetch(endpoint + path, {
      ...init,
      redirect: 'manual',
      signal: init.signal ?? AbortSignal.timeout(TIMEOUT_MS),
    });
  } catch (error) {
    const cause = messageOf((error as Error).cause ?? error);
    throw new UserError(`No collector answers at ${endpoint} (${cause}). Start one with \`turntree serve\`.`);
  }
}

/** What the collector says is wrong, or else the status. */
export async function reasonIn(reply: Response): Promise<string> {
  const body = asObject(parseEmbedded(await reply.text()));
  return cutText(asString(body?.error) ?? asString(body?.message) ?? `HTTP ${reply.status}`, MAX_REASON_LENGTH);
}
