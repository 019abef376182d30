// A database row as it travels to the collector: split into facts and texts there, and joined again here.
import type { Json, JsonObject } from '../../../schema/json';
import type { TelemetryRecord } from '../../record/record';
import type { KeepText } from '../../record/text';
import { asObject } from '../../record/values';
import type { HistoryEntry } from '../history';
import { readMessage, readPart, readSession, type Extracted } from './snapshots';
import { reportedTask, toolOutcome } from './tool-call';

type Split = Pick<HistoryEntry, 'facts' | 'content'>;

const pick = (value: Json | undefined, ...names: string[]): JsonObject =>
  Object.fromEntries(names.map((name) => [name, asObject(value)?.[name]]));

export function splitMessage(info: JsonObject): Split {
  const message = pick(
    info,
    'id',
    'sessionID',
    'parentID',
    'role',
    'time',
    'agent',
    'mode',
    'modelID',
    'tokens',
    'cost',
    'finish',
  );
  const error = asObject(info.error);
  if (!error) return { facts: { message } };
  return { facts: { message: { ...message, error: pick(error, 'name') } }, content: pick(error.data, 'message') };
}

/** `reports` and `outcome` hold what would otherwise have to be read from the texts. */
export function splitPart(row: JsonObject): Split {
  const part = pick(
    row,
    'id',
    'sessionID',
    'messageID',
    'type',
    'synthetic',
    'ignored',
    'auto',
    'tokens',
    'cost',
    'tool',
    'callID',
  );
  if (row.type === 'text') {
    return {
      facts: { part: { ...part, reports: row.synthetic ? reportedTask(row.text) : undefined } },
      content: pick(row, 'text'),
    };
  }
  if (row.type === 'subtask') return { facts: { part }, content: pick(row, 'prompt') };
  const state = asObject(row.state);
  if (!state) return { facts: { part } };
  const kept = {
    ...pick(state, 'status', 'time'),
    input: row.tool === 'task' ? pick(state.input, 'subagent_type', 'task_id') : undefined,
    metadata: pick(state.metadata, 'exit', 'interrupted', 'sessionId', 'parentSessionId', 'background'),
  };
  return {
    facts: { part: { ...part, state: kept, outcome: toolOutcome(row.tool, state) } },
    content: pick(state, 'input', 'output', 'error'),
  };
}

export function readHistoryEntry({ attributes, body }: TelemetryRecord, keep: KeepText): Extracted {
  const content = asObject(body) ?? {};
  const [session, message, part] = [attributes.session, attributes.message, attributes.part].map(asObject);
  if (session) return readSession(session);
  if (message)
    return readMessage({ ...message, error: message.error && { ...asObject(message.error), data: content } }, keep);
  if (part)
    return readPart(
      { ...part, ...pick(content, 'text', 'prompt'), state: { ...asObject(part.state), ...content } },
      keep,
    );
  return { key: '', unknown: 'history entry' };
}
