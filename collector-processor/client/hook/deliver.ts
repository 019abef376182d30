import { tmpdir } from 'node:os';
import { chunked } from '../../record/collections';
import { hookById } from '../../vendors/hook-registry';
import { hasChosenMinimal, type Connection } from '../connection';
import { withoutContent } from './message';
import { post, type Message, type Outcome } from './post';
import { Spool } from './spool';

/** How long a request may take when no agent waits for it. */
export const PATIENT_MS = 15_000;
const AT_ONCE = 8;

export const isSettled = (outcome: Outcome): boolean => outcome === 'delivered' || outcome === 'refused';

/** Sends what is spooled until none is left or the deadline passes. Gives `failed` if the collector is not taking any. */
export async function deliverSpool(connection: Connection, deadline = Infinity): Promise<Outcome> {
  const spool = Spool.of(connection.endpoint);
  // A hook that finds the lock leaves its message to us, so we look again after unlocking.
  while (spool.waiting().length > 0 && spool.lock()) {
    try {
      const outcome = await deliverWaiting(connection, spool, deadline);
      if (outcome !== 'delivered') return outcome;
    } finally {
      spool.unlock();
    }
  }
  return 'delivered';
}

async function deliverWaiting(connection: Connection, spool: Spool, deadline: number): Promise<Outcome> {
  let result: Outcome = 'delivered';
  for (const names of chunked(spool.waiting(), AT_ONCE)) {
    const timeoutMs = Math.min(deadline - Date.now(), PATIENT_MS);
    if (timeoutMs <= 0) return 'slow';
    spool.renewLock();
    const outcomes = await Promise.all(
      names.map(async (name) => {
        const message = spool.read(name);
        const outcome = message ? await post(connection, asNowAllowed(connection, message), timeoutMs) : 'refused';
        if (isSettled(outcome)) spool.remove(name);
        return outcome;
      }),
    );
    result = outcomes.find((outcome) => !isSettled(outcome)) ?? result;
    // One message that fails must not hold up the rest.
    if (!outcomes.some(isSettled)) break;
  }
  return result;
}

/** The user may have chosen `minimal` since the message was spooled. */
function asNowAllowed({ endpoint }: Connection, message: Message): Message {
  const hook = hookById(message.vendor);
  return hook && message.hasContent && hasChosenMinimal(endpoint, hook.id) ? withoutContent(hook, message) : message;
}

/** Leaves the spool to a process of its own, which the agent does not wait for. `command` is the hook's. */
export async function deliverInBackground([program, ...args]: string[], endpoint: string): Promise<void> {
  if (Spool.of(endpoint).isLocked()) return;
  const { spawn } = await import('node:child_process');
  spawn(program!, [...args, '--deliver-spool'], { cwd: tmpdir(), detached: true, stdio: 'ignore', windowsHide: true })
    .on('error', () => {})
    .unref();
}
