import { asString } from '../../record/values';
import { code, fields, keepOnly, type AllowedFields, type Hook } from '../hook';

const ALLOWED: AllowedFields = {
  ...fields('hook_event_name', 'session_id', 'turn_id', 'transcript_path', 'model', 'permission_mode'),
  ...fields('agent_id', 'agent_type', 'agent_transcript_path', 'tool_name', 'tool_use_id'),
  source: code,
  reason: code,
};

export const codexHook: Hook = {
  id: 'codex',
  blocksAgent: false,
  folder: (payload) => asString(payload.cwd),
  minimal: (payload) => keepOnly(payload, ALLOWED),
};
