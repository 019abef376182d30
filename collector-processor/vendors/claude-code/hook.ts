import type { Json } from '../../../schema/json';
import { asString } from '../../record/values';
import { code, embedded, fields, flag, keepOnly, type AllowedFields, type Hook } from '../hook';

const ALLOWED: AllowedFields = {
  ...fields('hook_event_name', 'session_id', 'prompt_id', 'transcript_path', 'model', 'permission_mode'),
  ...fields('agent_id', 'agent_type', 'subagent_id', 'subagent_type', 'agent_transcript_path'),
  ...fields('tool_name', 'tool_use_id', 'duration_ms', 'is_interrupt'),
  source: code,
  reason: code,
  prompt: notificationIds,
  tool_response: embedded({ interrupted: flag }),
  background_tasks: { ...fields('id', 'type', 'agent_type'), status: code },
};

/** Another tool's result could use the same field names for its output. */
const LAUNCHERS = new Set<unknown>(['Agent', 'Task', 'SendMessage', 'Skill']);
const ALLOWED_OF_LAUNCH: AllowedFields = {
  tool_input: fields('subagent_type', 'run_in_background'),
  tool_response: {
    ...fields(
      'agentId',
      'resumedAgentId',
      'agentType',
      'isAsync',
      'resolvedModel',
      'totalTokens',
      'totalToolUseCount',
      'totalDurationMs',
    ),
    status: code,
  },
};

/** A finished background subagent starts a turn with a prompt that Claude Code writes. Its ids stay, and its result goes. */
function notificationIds(prompt: Json): string | undefined {
  if (typeof prompt !== 'string' || !prompt.startsWith('<task-notification>')) return undefined;
  const tags = ['task-id', 'tool-use-id', 'status'].map(
    (tag) => new RegExp(`<${tag}>[\\w-]{1,64}</${tag}>`).exec(prompt)?.[0],
  );
  return ['<task-notification>', ...tags.filter(Boolean), '</task-notification>'].join('\n');
}

export const claudeCodeHook: Hook = {
  id: 'claude-code',
  blocksAgent: () => false,
  // Cursor runs Claude Code's hooks too, with payloads of its own.
  ignores: (payload) => 'cursor_version' in payload,
  folder: (payload) => asString(payload.cwd),
  minimal: (payload) =>
    keepOnly(payload, {
      ...ALLOWED,
      ...(LAUNCHERS.has(payload.tool_name) && ALLOWED_OF_LAUNCH),
      ...(payload.hook_event_name === 'StopFailure' && { error: code }),
    }),
};
