import type { JsonObject } from '../../../schema/json';
import { asArray, asString } from '../../record/values';
import { code, embedded, fields, flag, keepOnly, number, type AllowedFields, type Hook } from '../hook';
import { findSubagentTranscript } from './find-transcript';

const ALLOWED: AllowedFields = {
  ...fields('hook_event_name', 'conversation_id', 'generation_id', 'session_id', 'transcript_path'),
  ...fields('model', 'model_id', 'cursor_version', 'user_email'),
  ...fields('tool_name', 'tool_use_id', 'duration', 'duration_ms', 'is_interrupt'),
  ...fields('subagent_id', 'subagent_type', 'subagent_model', 'parent_conversation_id', 'tool_call_id'),
  ...fields(
    'is_parallel_worker',
    'git_branch',
    'agent_transcript_path',
    'message_count',
    'tool_call_count',
    'loop_count',
  ),
  ...fields('input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens'),
  // A subagent's events name no parent, and are matched within their workspace.
  workspace_roots: (roots) => asArray(roots)?.filter(asString),
  tool_input: embedded({ run_in_background: flag }),
  tool_output: embedded({ exitCode: number, exit_code: number }),
  status: code,
  final_status: code,
  failure_type: code,
  reason: code,
};

const REPLIES = new Map<unknown, string>([
  // Cursor does not start the subagent without this. No other permission is ever given.
  ['subagentStart', '{"permission":"allow"}'],
  ['beforeSubmitPrompt', '{"continue":true}'],
]);

/** On Windows a root is written as `/c:/work`. */
function folderOf(payload: JsonObject): string | undefined {
  return asString(asArray(payload.workspace_roots)?.[0])?.replace(/^\/(?=[a-z]:)/i, '');
}

export const cursorHook: Hook = {
  id: 'cursor',
  blocksAgent: () => true,
  reply: (payload) => REPLIES.get(payload.hook_event_name) ?? '{}',
  folder: folderOf,
  complete(payload, home) {
    const [workspace, conversation] = [folderOf(payload), asString(payload.conversation_id)];
    if (payload.transcript_path || !workspace || !conversation) return payload;
    const found = findSubagentTranscript(home, workspace, conversation);
    return found ? { ...payload, transcript_path: found } : payload;
  },
  minimal: (payload) => keepOnly(payload, ALLOWED),
};
