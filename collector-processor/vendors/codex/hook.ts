import { asString } from '../../record/values';
import { code, embedded, fields, keepOnly, type AllowedFields, type Hook } from '../hook';

const ALLOWED: AllowedFields = {
  ...fields('hook_event_name', 'session_id', 'turn_id', 'transcript_path', 'model', 'permission_mode'),
  ...fields('agent_id', 'agent_type', 'agent_transcript_path', 'tool_name', 'tool_use_id'),
  source: code,
  reason: code,
  trigger: code,
};

const ALLOWED_OF_LAUNCH: AllowedFields = {
  ...ALLOWED,
  tool_input: fields('agent_type'),
  tool_response: embedded(fields('agent_id')),
};

/** `codex exec` exits right after these, and kills the hooks that are still running. */
export const mustFinish = (event: unknown): boolean => event === 'Stop' || event === 'SessionEnd';

export const codexHook: Hook = {
  id: 'codex',
  blocksAgent: (payload) => mustFinish(payload.hook_event_name),
  folder: (payload) => asString(payload.cwd),
  minimal: (payload) =>
    keepOnly(payload, asString(payload.tool_name)?.endsWith('spawn_agent') ? ALLOWED_OF_LAUNCH : ALLOWED),
};
