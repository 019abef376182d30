import type { Json, JsonObject } from '../../schema/json';
import { asArray, asObject, parseEmbedded } from '../record/values';

/** What the hook needs to know of one vendor. It is loaded on every event, so it imports next to nothing. */
export interface Hook {
  id: string;
  /** Whether the agent stands still until the hook has ended. */
  blocksAgent(payload: JsonObject): boolean;
  /** What the agent must read to carry on. The payload is empty if it could not be parsed. */
  reply?(payload: JsonObject): string;
  /** Payloads that are not to be sent. */
  ignores?(payload: JsonObject): boolean;
  /** The folder that the agent works in. */
  folder?(payload: JsonObject): string | undefined;
  /** The payload with what only this machine can add. It runs while the agent waits, and reads no file. */
  complete?(payload: JsonObject, home: string): JsonObject;
  /** The payload with no prompt, reply, tool argument or output. */
  minimal(payload: JsonObject): JsonObject;
  /** For an agent that loads a plugin and runs no commands: what the plugin hands to the agent. */
  plugin?(input: unknown, outbox: Outbox): unknown;
}

export interface Outbox {
  /** Returns at once and never throws. */
  send(payload: JsonObject, folder: string | undefined): void;
  /** Resolves soon, with everything either delivered or spooled. */
  close(): Promise<void>;
}

/**
 * An allow-list. `true` keeps a number, a boolean or a short string, but never an object, whose fields nobody has listed.
 * A function decides for itself. The fields of an object apply to each item of a list too.
 */
export type Allowed = true | ((value: Json) => Json | undefined) | AllowedFields;
export type AllowedFields = { readonly [field: string]: Allowed };

const MAX_NAME_LENGTH = 1024;

export function fields(...names: string[]): AllowedFields {
  return Object.fromEntries(names.map((name) => [name, true]));
}

/** For fields that hold a code such as `rate_limit` on some events, and free text on others. */
export function code(value: Json): Json | undefined {
  return typeof value === 'string' && /^[A-Za-z_]{1,40}$/.test(value) ? value : undefined;
}

/** For an object that may come as JSON in a string. */
export function embedded(allowed: AllowedFields): Allowed {
  return (value) => {
    const kept = keepOnly(asObject(parseEmbedded(value)) ?? {}, allowed);
    if (Object.keys(kept).length === 0) return undefined;
    return typeof value === 'string' ? JSON.stringify(kept) : kept;
  };
}

export function number(value: Json): Json | undefined {
  return typeof value === 'number' || value === null ? value : undefined;
}

export function flag(value: Json): Json | undefined {
  return typeof value === 'boolean' ? value : undefined;
}

export function keepOnly(payload: JsonObject, allowed: AllowedFields): JsonObject {
  const kept: JsonObject = {};
  for (const [field, rule] of Object.entries(allowed)) {
    const value = payload[field] === undefined ? undefined : keepValue(payload[field], rule);
    if (value !== undefined) kept[field] = value;
  }
  return kept;
}

function keepValue(value: Json, rule: Allowed): Json | undefined {
  if (typeof rule === 'function') return rule(value);
  if (rule === true) {
    if (typeof value === 'string') return value.length <= MAX_NAME_LENGTH ? value : undefined;
    return typeof value === 'object' && value !== null ? undefined : value;
  }
  const object = asObject(value);
  return object ? keepOnly(object, rule) : asArray(value)?.map((item) => keepOnly(asObject(item) ?? {}, rule));
}
