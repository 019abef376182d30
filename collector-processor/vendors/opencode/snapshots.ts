// Reads sessions, messages and parts, which have one shape in plugin events and in the database.
import type { Json, JsonObject } from '../../../schema/json';
import type { KeepText } from '../../record/text';
import { asCount, asNumber, asObject, asString } from '../../record/values';
import type { Extraction } from '../adapter';
import type { Usage } from '../observation';
import type { Happening, OpenCodeFact, ReplyFact, TextFact } from './facts';
import { reportedTask, toolFields } from './tool-call';

export type Extracted = Extraction<OpenCodeFact>;

export const UNUSED_PARTS = new Set(['step-start', 'reasoning', 'file', 'agent', 'patch', 'snapshot', 'retry']);

/** Files a fact under its session, and links that to the parent or child that it names. */
export function inSession(session: string | undefined, fact: Happening | undefined): Extracted {
  if (!session || !fact) return { key: session ?? '' };
  const relative = 'parent' in fact ? fact.parent : 'task' in fact ? fact.task?.child : undefined;
  return { key: session, links: relative ? [relative] : undefined, fact: { ...fact, session } };
}

/** All zero until the call has ended, and when the provider gave none. */
function usageOf(value: Json | undefined): Usage | undefined {
  const tokens = asObject(value) ?? {};
  const cache = asObject(tokens.cache) ?? {};
  const usage = {
    input: asCount(tokens.input) ?? 0,
    output: (asCount(tokens.output) ?? 0) + (asCount(tokens.reasoning) ?? 0),
    cacheRead: asCount(cache.read) ?? 0,
    cacheWrite: asCount(cache.write) ?? 0,
  };
  return Object.values(usage).some(Boolean) ? usage : undefined;
}

export function failureOf(value: Json | undefined, keep: KeepText): Pick<ReplyFact, 'aborted' | 'failed' | 'error'> {
  const error = asObject(value);
  if (!error) return {};
  if (error.name === 'MessageAbortedError') return { aborted: true };
  return { failed: true, error: keep(asString(asObject(error.data)?.message) ?? asString(error.name)) };
}

export function readSession(info: JsonObject): Extracted {
  return inSession(asString(info.id), {
    is: 'session',
    parent: asString(info.parentID),
    agent: asString(info.agent),
    version: asString(info.version),
    created: asNumber(asObject(info.time)?.created),
  });
}

export function readMessage(info: JsonObject, keep: KeepText): Extracted {
  const [session, message] = [asString(info.sessionID), asString(info.id)];
  const time = asObject(info.time) ?? {};
  if (!message || (info.role !== 'user' && info.role !== 'assistant'))
    return { key: session ?? '', unknown: 'message' };
  const common = { message, created: asNumber(time.created), agent: asString(info.agent ?? info.mode) };
  if (info.role === 'user') return inSession(session, { is: 'prompt', ...common });
  return inSession(session, {
    is: 'reply',
    ...common,
    prompt: asString(info.parentID),
    completed: asNumber(time.completed),
    model: asString(info.modelID),
    usage: usageOf(info.tokens),
    cost: asNumber(info.cost) || undefined,
    finish: asString(info.finish),
    ...failureOf(info.error, keep),
  });
}

export function textFact(part: JsonObject, message: string, keep: KeepText): TextFact {
  const synthetic = part.synthetic || part.ignored ? true : undefined;
  const reports = synthetic && (asString(part.reports) ?? reportedTask(part.text));
  // Other synthetic texts are attached files and OpenCode's own reminders.
  const text = !synthetic || reports ? keep(asString(part.text)) : undefined;
  return { is: 'text', message, part: asString(part.id) ?? '', text, synthetic, reports };
}

function toolFact(part: JsonObject, session: string, message: string, keep: KeepText): Happening | undefined {
  const state = asObject(part.state) ?? {};
  // A running command is sent again with each piece of its output.
  if (state.status === 'pending' || (state.status === 'running' && asObject(state.metadata)?.output)) return undefined;
  const time = asObject(state.time) ?? {};
  const fields = toolFields(session, asString(part.tool), state, keep);
  const call = asString(part.callID) ?? asString(part.id) ?? '';
  const outcome = part.outcome === 'denied' || part.outcome === 'interrupted' ? part.outcome : fields.outcome;
  return { ...fields, outcome, call, message, start: asNumber(time.start), end: asNumber(time.end) };
}

export function readPart(part: JsonObject, keep: KeepText): Extracted {
  const [session, message] = [asString(part.sessionID), asString(part.messageID)];
  if (!session || !message) return { key: session ?? '', unknown: 'part' };
  switch (part.type) {
    case 'tool':
      return inSession(session, toolFact(part, session, message, keep));
    case 'text':
      return inSession(session, part.text === '' ? undefined : textFact(part, message, keep));
    case 'step-finish': {
      const billed = { usage: usageOf(part.tokens), cost: asNumber(part.cost) };
      return inSession(session, { is: 'step', message, part: asString(part.id) ?? '', ...billed });
    }
    case 'compaction':
      if (part.auto) return inSession(session, { is: 'request', message, request: 'auto-compaction' });
      return inSession(session, { is: 'request', message, request: 'compaction', text: keep('/compact') });
    case 'subtask':
      return inSession(session, { is: 'request', message, request: 'subtask', text: keep(part.prompt) });
    default:
      return {
        key: session,
        unknown: UNUSED_PARTS.has(asString(part.type) ?? '') ? undefined : `part ${asString(part.type)}`,
      };
  }
}
