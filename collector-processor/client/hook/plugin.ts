// The hook for agents that load it into their own process. Built as `dist/plugin.js`.
import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '../../../schema/json';
import type { Hook, Outbox } from '../../vendors/hook';
import type { Connection } from '../connection';
import { connectionOfCommand, hookOfCommand } from './arguments';
import { deliverInBackground, isSettled, PATIENT_MS } from './deliver';
import { messageOfEvent } from './message';
import { post, type Message } from './post';
import { Spool } from './spool';

/** More than this go to the spool, so that a slow collector costs the agent no memory. */
const MAX_IN_FLIGHT = 64;
const CLOSE_MS = 300;
const BACKGROUND_PAUSE_MS = 10_000;

/** `command` is the hook's command line: it holds the options, and delivers the spool. */
export function startPlugin(command: string[], input: unknown): unknown {
  const hook = hookOfCommand(command)!;
  return hook.plugin?.(input, new ProcessOutbox(hook, connectionOfCommand(command, hook.id), command));
}

class ProcessOutbox implements Outbox {
  private readonly inFlight = new Map<Message, Promise<void>>();
  private readonly spool: Spool;
  private nextBackground = 0;

  constructor(
    private readonly hook: Hook,
    private readonly connection: Connection,
    private readonly command: string[],
  ) {
    this.spool = Spool.of(connection.endpoint);
    process.on('exit', this.spoolInFlight);
  }

  send(payload: JsonObject, folder: string | undefined): void {
    quietly(() => {
      const message = messageOfEvent(this.hook, this.connection, { payload, folder, time: Date.now() });
      if (this.inFlight.size < MAX_IN_FLIGHT) this.inFlight.set(message, this.deliver(message).catch(ignore));
      else this.spool.add(message);
    });
  }

  async close(): Promise<void> {
    await Promise.race([Promise.all(this.inFlight.values()), sleep(CLOSE_MS, undefined, { ref: false })]);
    this.spoolInFlight();
    process.off('exit', this.spoolInFlight);
    await this.startBackground().catch(ignore);
  }

  private async deliver(message: Message): Promise<void> {
    const outcome = await post(this.connection, message, PATIENT_MS);
    if (!this.inFlight.delete(message)) return;
    if (!isSettled(outcome)) this.spool.add(message);
    else if (outcome === 'delivered' && Date.now() >= this.nextBackground) await this.startBackground();
  }

  private async startBackground(): Promise<void> {
    this.nextBackground = Date.now() + BACKGROUND_PAUSE_MS;
    if (this.spool.waiting().length > 0) await deliverInBackground(this.command, this.connection.endpoint);
  }

  private readonly spoolInFlight = (): void => {
    for (const message of this.inFlight.keys()) quietly(() => this.spool.add(message));
    this.inFlight.clear();
  };
}

const ignore = (): void => {};

/** Losing an event, to a full disk for example, is better than throwing inside the agent. */
function quietly(action: () => void): void {
  try {
    action();
  } catch {
    ignore();
  }
}
