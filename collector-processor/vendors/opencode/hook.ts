import type { Json } from '../../../schema/json';
import { asArray, asObject } from '../../record/values';
import { code, fields, flag, keepOnly, number, type AllowedFields, type Hook } from '../hook';
import { plugin } from './plugin';

const TIME = fields('created', 'completed', 'start', 'end');
const MODEL = fields('id', 'modelID', 'providerID');
const USAGE: AllowedFields = {
  cost: true,
  tokens: { ...fields('input', 'output', 'reasoning', 'total'), cache: fields('read', 'write') },
};
const ERROR: AllowedFields = { name: code, data: fields('statusCode', 'isRetryable') };

/** A session or a message. The `summary` of a compaction is `true`; other summaries are objects, and go. */
const INFO: AllowedFields = {
  ...fields('id', 'sessionID', 'parentID', 'role', 'agent', 'mode', 'modelID', 'providerID', 'version', 'finish'),
  ...USAGE,
  summary: flag,
  model: MODEL,
  time: TIME,
  error: ERROR,
};

const STATE: AllowedFields = {
  status: code,
  time: TIME,
  metadata: { exit: number, interrupted: flag },
};
const STATE_OF_LAUNCH: AllowedFields = {
  ...STATE,
  input: fields('subagent_type', 'task_id', 'background'),
  metadata: { ...fields('sessionId', 'parentSessionId', 'background'), model: MODEL },
};

function part(value: Json): Json {
  const part = asObject(value) ?? {};
  return keepOnly(part, {
    ...fields('id', 'sessionID', 'messageID', 'type', 'tool', 'callID', 'synthetic', 'ignored', 'attempt', 'auto'),
    ...USAGE,
    reason: code,
    // A background subagent's answer comes as a text that OpenCode writes. Its id stays.
    text: (text) =>
      part.synthetic && typeof text === 'string' ? /^<task id="ses_\w{1,64}"/.exec(text)?.[0] : undefined,
    time: TIME,
    state: part.tool === 'task' ? STATE_OF_LAUNCH : STATE,
  });
}

const ALLOWED: AllowedFields = {
  event: {
    ...fields('id', 'type'),
    properties: {
      ...fields('sessionID', 'time'),
      info: INFO,
      part,
      status: fields('type', 'attempt', 'next'),
      error: ERROR,
    },
  },
  hook: true,
  input: { ...fields('sessionID', 'messageID', 'agent'), model: MODEL },
  output: { message: INFO, parts: (parts) => asArray(parts)?.map(part) },
};

export const openCodeHook: Hook = {
  id: 'opencode',
  blocksAgent: () => false,
  minimal: (payload) => keepOnly(payload, ALLOWED),
  plugin,
};
