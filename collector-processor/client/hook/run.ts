import { writeSync } from 'node:fs';
import { homedir } from 'node:os';
import type { JsonObject } from '../../../schema/json';
import { asObject, parseEmbedded } from '../../record/values';
import { messageOf } from '../../user-error';
import { isLoopback, type Connection } from '../connection';
import { connectionOfCommand, hookOfCommand } from './arguments';
import { deliverInBackground, deliverSpool, isSettled } from './deliver';
import { messageOfEvent } from './message';
import { post, type Message } from './post';
import { Spool } from './spool';

/** How long the hook itself waits for the collector. After that, a background process takes over. */
const BUDGET_MS = { blocking: 200, async: 1000 };
const INPUT_SILENCE_MS = 1000;
const MAX_INPUT_BYTES = 256 * 2 ** 20;

/** `turntree hook`, given the whole command line. Whatever happens, it exits 0 and prints only the vendor's reply. */
export function runHook(command: string[]): void {
  const finish = (error?: unknown): never => {
    if (error && process.env.TURNTREE_DEBUG) writeSync(2, `turntree hook: ${messageOf(error)}\n`);
    process.exit(0);
  };
  process.on('uncaughtException', finish);
  handle(command).then(finish, finish);
}

async function handle(command: string[]): Promise<void> {
  const time = Math.round(Date.now() - process.uptime() * 1000);
  const hook = hookOfCommand(command);
  if (!hook) throw new Error('The vendor is not known.');
  if (command.includes('--deliver-spool')) return void (await deliverSpool(connectionOfCommand(command, hook.id)));

  const payload = await readPayload();
  if (hook.reply) writeSync(1, `${hook.reply(payload ?? {})}\n`);
  if (!payload) throw new Error('The input is not a JSON object.');
  if (hook.ignores?.(payload)) return;

  const connection = connectionOfCommand(command, hook.id);
  const folder = hook.folder?.(payload) ?? process.cwd();
  const traceparent = /^[\da-f-]{55}$/.exec(process.env.TRACEPARENT ?? '')?.[0];
  const completed = hook.complete?.(payload, homedir()) ?? payload;
  const message = messageOfEvent(hook, connection, { payload: completed, folder, time, traceparent });
  if (await sendOrSpool(connection, message, hook.blocksAgent(payload)))
    await deliverInBackground(command, connection.endpoint);
}

/** True if more time would deliver more. */
async function sendOrSpool(connection: Connection, message: Message, blocksAgent: boolean): Promise<boolean> {
  const spool = Spool.of(connection.endpoint);
  // A waiting agent pays for no round trip over a network, nor for a collector that is already behind.
  if (blocksAgent && (!isLoopback(connection.endpoint) || spool.isLocked())) {
    spool.add(message);
    return true;
  }
  const budget = blocksAgent ? BUDGET_MS.blocking : BUDGET_MS.async;
  const deadline = Date.now() + budget;
  const outcome = await post(connection, message, budget);
  if (outcome === 'delivered') return (await deliverSpool(connection, deadline)) === 'slow';
  if (!isSettled(outcome)) spool.add(message);
  return outcome === 'slow';
}

/** An agent that never closes the pipe does not hold the hook up. */
function readPayload(): Promise<JsonObject | undefined> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    // `trim` drops a byte-order mark too.
    const done = (): void => resolve(asObject(parseEmbedded(Buffer.concat(chunks).toString().trim())));
    // A timer can be due before input that has been waiting is read, so it yields once.
    const timer = setTimeout(() => setImmediate(doneIfNoMore, bytes), INPUT_SILENCE_MS);
    const doneIfNoMore = (before: number): void => void (bytes === before && done());
    process.stdin.on('error', done).on('end', done);
    process.stdin.on('data', (chunk: Buffer) => {
      if ((bytes += chunk.length) <= MAX_INPUT_BYTES) chunks.push(chunk);
      timer.refresh();
    });
  });
}
