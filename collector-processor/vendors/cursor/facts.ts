import type { JsonObject } from '../../../schema/json';
import type { Outcome } from '../../../schema/turn';
import type { TelemetryRecord } from '../../record/record';
import { digest, type KeepText, type TextRef } from '../../record/text';
import { asBoolean, asCount, asNumber, asObject, asString, parseEmbedded } from '../../record/values';
import type { Extraction } from '../adapter';
import { withoutCachedInput } from '../cached-input';
import type { Usage } from '../observation';
import { keysOf } from './keys';

export interface CursorFact {
  /** An `echo` is a shell, edit or MCP hook, which repeats a `tool` event where that hook is set up too. */
  is: 'prompt' | 'reply' | 'stop' | 'tool-start' | 'tool' | 'echo' | 'subagent-start' | 'subagent-stop';
  conversation: string;
  generation?: string;
  /** Where its transcript lies tells whether the conversation is a subagent's, and whose. */
  transcript?: string;
  version?: string;
  user?: string;
  model?: string;
  /** A tool call's id. A subagent has that of the call that launched it. */
  id?: string;
  name?: string;
  outcome?: Outcome;
  duration?: number;
  usage?: Usage;
  input?: TextRef;
  result?: TextRef;
  error?: TextRef;
  description?: TextRef;
  editedFile?: TextRef;
  background?: boolean;
  childTranscript?: string;
  reportedToolUses?: number;
}

type Own = Omit<CursorFact, 'conversation'>;
type Reader = (payload: JsonObject, keep: KeepText) => Own | undefined;

const ENDINGS = new Map<unknown, Outcome>([
  ['completed', 'ok'],
  ['aborted', 'interrupted'],
  ['error', 'error'],
]);
const EDITING_TOOL = /^(Write|Edit|StrReplace|MultiEdit|ApplyPatch|Delete|EditNotebook)$/;

function usageOf(payload: JsonObject): Usage | undefined {
  return withoutCachedInput({
    input: asCount(payload.input_tokens),
    output: asCount(payload.output_tokens),
    cacheRead: asCount(payload.cache_read_tokens),
    cacheWrite: asCount(payload.cache_write_tokens),
  });
}

/** For a call with no id. The same payload may come twice, through Cursor's hook and through Claude Code's. */
function standInId({ generation_id, tool_name, tool_input, command, file_path, edits, duration }: JsonObject): string {
  return `#${digest(JSON.stringify([generation_id, tool_name, tool_input, command, file_path, edits, duration]))}`;
}

function toolFields(payload: JsonObject, keep: KeepText): Omit<Own, 'is'> {
  const name = asString(payload.tool_name);
  const args = asObject(parseEmbedded(payload.tool_input)) ?? {};
  return {
    id: asString(payload.tool_use_id) ?? standInId(payload),
    name,
    duration: asNumber(payload.duration),
    input: keep(payload.tool_input),
    description: keep(asString(args.description)),
    editedFile: EDITING_TOOL.test(name ?? '') ? keep(asString(args.file_path ?? args.path)) : undefined,
    background: asBoolean(args.run_in_background),
  };
}

function subagentFields(payload: JsonObject, keep: KeepText): Omit<Own, 'is'> {
  return {
    id: asString(payload.subagent_id ?? payload.tool_call_id),
    name: asString(payload.subagent_type),
    model: asString(payload.subagent_model),
    input: keep(asString(payload.task)),
    description: keep(asString(payload.description)),
    // On these events the field holds the conversation's id.
    generation: undefined,
  };
}

const unused: Reader = () => undefined;

const READERS: Record<string, Reader> = {
  beforeSubmitPrompt: (payload, keep) => ({ is: 'prompt', input: keep(payload.prompt) }),
  afterAgentResponse: (payload, keep) => ({ is: 'reply', result: keep(payload.text), usage: usageOf(payload) }),
  stop: (payload) => ({ is: 'stop', outcome: ENDINGS.get(payload.status) ?? 'unknown', usage: usageOf(payload) }),
  preToolUse: (payload, keep) => (payload.tool_use_id ? { is: 'tool-start', ...toolFields(payload, keep) } : undefined),
  postToolUse: (payload, keep) => {
    const { exitCode, exit_code = exitCode } = asObject(parseEmbedded(payload.tool_output)) ?? {};
    const lacksExitCode = payload.tool_name === 'Shell' && exit_code === undefined;
    return {
      is: 'tool',
      ...toolFields(payload, keep),
      outcome: asNumber(exit_code) ? 'error' : lacksExitCode ? 'unknown' : 'ok',
      result: keep(payload.tool_output),
    };
  },
  postToolUseFailure: (payload, keep) => ({
    is: 'tool',
    ...toolFields(payload, keep),
    outcome: payload.is_interrupt ? 'interrupted' : payload.failure_type === 'permission_denied' ? 'denied' : 'error',
    error: keep(payload.error_message),
  }),
  afterShellExecution: (payload, keep) => ({
    is: 'echo',
    ...toolFields({ ...payload, tool_name: 'Shell', tool_input: payload.command }, keep),
    result: keep(payload.output),
  }),
  afterMCPExecution: (payload, keep) => ({
    is: 'echo',
    ...toolFields(payload, keep),
    result: keep(payload.result_json),
  }),
  afterFileEdit: ({ file_path, edits, ...payload }, keep) => ({
    is: 'echo',
    ...toolFields({ ...payload, tool_name: 'Edit', tool_input: { file_path, edits } }, keep),
    outcome: 'ok',
  }),
  subagentStart: (payload, keep) => ({ is: 'subagent-start', ...subagentFields(payload, keep) }),
  subagentStop: (payload, keep) => ({
    is: 'subagent-stop',
    ...subagentFields(payload, keep),
    outcome: ENDINGS.get(payload.status) ?? 'unknown',
    duration: asNumber(payload.duration_ms),
    result: keep(asString(payload.summary)),
    childTranscript: asString(payload.agent_transcript_path),
    // Cursor reports 0 whatever the subagent did.
    reportedToolUses: asCount(payload.tool_call_count) || undefined,
  }),
  sessionStart: unused,
  sessionEnd: unused,
  beforeShellExecution: unused,
  beforeMCPExecution: unused,
  beforeReadFile: unused,
  afterAgentThought: unused,
  preCompact: unused,
  beforeTabFileRead: unused,
  afterTabFileEdit: unused,
  workspaceOpen: unused,
};

/** Through Claude Code's hooks, an event may come under Claude Code's name for it. */
function eventName(payload: JsonObject): string {
  const name = asString(payload.hook_event_name) ?? 'hook';
  return name === 'UserPromptSubmit' ? 'beforeSubmitPrompt' : name[0]!.toLowerCase() + name.slice(1);
}

export function extract({ attributes: payload, time }: TelemetryRecord, keep: KeepText): Extraction<CursorFact> {
  const event = eventName(payload);
  const read = Object.hasOwn(READERS, event) ? READERS[event] : undefined;
  const launcher = event.startsWith('subagent') ? asString(payload.parent_conversation_id) : undefined;
  const conversation = launcher ?? asString(payload.conversation_id) ?? asString(payload.session_id);
  if (!read || !conversation) return { key: conversation ?? '', unknown: read === unused ? undefined : event };
  const own = read(payload, keep);
  if (!own) return { key: conversation };

  const fact: CursorFact = {
    conversation,
    generation: asString(payload.generation_id),
    transcript: asString(payload.transcript_path),
    version: own.is === 'prompt' || own.is === 'stop' ? asString(payload.cursor_version) : undefined,
    user: own.is === 'prompt' || own.is === 'stop' ? asString(payload.user_email) : undefined,
    model: asString(payload.model),
    ...own,
  };
  return { ...keysOf(fact, time, digest(JSON.stringify([payload.user_email, payload.workspace_roots]))), fact };
}
