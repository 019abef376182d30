import type { JsonObject } from '../../../schema/json';
import type { TelemetryRecord } from '../../record/record';
import { digest, type KeepText, type TextRef } from '../../record/text';
import { asObject, asString } from '../../record/values';
import type { Extraction } from '../adapter';

export interface WindsurfFact {
  is: 'prompt' | 'reply' | 'transcript' | 'tool-start' | 'tool-end';
  session: string;
  execution?: string;
  /** Windsurf's own time for the event. */
  at?: number;
  model?: string;
  tool?: string;
  /** The file or command. Calls have no id, so this is what pairs a start with its end. */
  subject?: string;
  /** Equal for one event that came through two hooks. */
  identity?: string;
  transcript?: string;
  input?: TextRef;
  result?: TextRef;
  editedFile?: TextRef;
}

type Own = Omit<WindsurfFact, 'session'>;

const TOOL_EVENT = /^(pre|post)_(read_code|write_code|run_command|mcp_tool_use)$/;

function readAction(action: string, info: JsonObject, keep: KeepText): Own | undefined {
  if (action === 'pre_user_prompt') return { is: 'prompt', input: keep(info.user_prompt) };
  if (action === 'post_cascade_response') return { is: 'reply', result: keep(info.response) };
  if (action === 'post_cascade_response_with_transcript')
    return { is: 'transcript', transcript: asString(info.transcript_path) };
  const [, phase, kind] = TOOL_EVENT.exec(action) ?? [];
  if (!kind) return undefined;
  const { mcp_result, mcp_server_name, mcp_tool_name, mcp_tool_arguments, ...args } = info;
  const subject = info.file_path ?? info.command_line ?? mcp_tool_arguments;
  return {
    is: phase === 'pre' ? 'tool-start' : 'tool-end',
    tool: [mcp_server_name, mcp_tool_name].filter(asString).join('/') || kind,
    subject: subject === undefined ? undefined : digest(JSON.stringify(subject)),
    input: keep(mcp_tool_arguments ?? (Object.keys(args).length ? args : undefined)),
    result: keep(mcp_result),
    editedFile: kind === 'write_code' ? keep(asString(info.file_path)) : undefined,
  };
}

export function extract({ attributes: payload }: TelemetryRecord, keep: KeepText): Extraction<WindsurfFact> {
  const action = asString(payload.agent_action_name) ?? 'hook';
  const session = asString(payload.trajectory_id);
  if (action === 'post_setup_worktree') return { key: session ?? '' };
  const own = session ? readAction(action, asObject(payload.tool_info) ?? {}, keep) : undefined;
  if (!session || !own) return { key: session ?? '', unknown: action };

  const stamp = asString(payload.timestamp) ?? '';
  const at = Date.parse(stamp) || undefined;
  // Two calls in one second look alike if their subjects were left out.
  const isDistinct = at !== undefined && (own.subject !== undefined || /:\d\d\.\d/.test(stamp));
  const model = asString(payload.model_name);
  const common = {
    session,
    at,
    execution: asString(payload.execution_id),
    model: model === 'Unknown' ? undefined : model,
  };
  return {
    key: session,
    fact: { ...own, ...common, identity: isDistinct ? digest(JSON.stringify(payload)) : undefined },
  };
}
