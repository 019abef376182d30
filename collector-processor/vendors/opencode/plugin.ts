import type { JsonObject } from '../../../schema/json';
import { asObject, asString } from '../../record/values';
import type { Outbox } from '../hook';

export interface PluginHooks {
  event(payload: JsonObject): Promise<void>;
  'chat.message'(input: JsonObject, output: JsonObject): Promise<void>;
  dispose(): Promise<void>;
}

const EVENTS = new Set<unknown>(['session.created', 'session.idle', 'session.error', 'message.updated']);

/** Runs inside OpenCode, which waits for each of these functions. So only `dispose` waits for anything. */
export function plugin(input: unknown, outbox: Outbox): PluginHooks {
  const folder = asString(asObject(input)?.directory);
  const running = new Set<unknown>();
  return {
    event: async (payload) => {
      const { type, properties } = asObject(payload?.event) ?? {};
      if (isUsed(type, asObject(properties) ?? {}, running)) outbox.send({ event: payload.event }, folder);
    },
    'chat.message': async (input, output) => outbox.send({ hook: 'chat.message', input, output }, folder),
    dispose: () => outbox.close(),
  };
}

function isUsed(type: unknown, properties: JsonObject, running: Set<unknown>): boolean {
  if (type === 'session.status') return asObject(properties.status)?.type === 'retry';
  if (type !== 'message.part.updated') return EVENTS.has(type);
  const part = asObject(properties.part) ?? {};
  if (asObject(part.state)?.status !== 'running') {
    running.delete(part.id);
    return true;
  }
  // A running command repeats all its output so far with each new line. A later snapshot of `task` names the subagent.
  const isFirst = !running.has(part.id);
  running.add(part.id);
  return isFirst || part.tool === 'task';
}
