import { asString } from '../../record/values';
import { code, fields, keepOnly, type AllowedFields, type Hook } from '../hook';

const ALLOWED: AllowedFields = {
  ...fields('hook_event_name', 'session_id', 'transcript_path', 'timestamp', 'tool_name'),
  source: code,
  reason: code,
  tool_response: { error: { type: code } },
};

export const geminiCliHook: Hook = {
  id: 'gemini-cli',
  blocksAgent: true,
  folder: (payload) => asString(payload.cwd),
  minimal: (payload) => keepOnly(payload, ALLOWED),
};
