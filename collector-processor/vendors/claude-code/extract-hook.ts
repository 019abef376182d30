import type { JsonObject } from '../../../schema/json';
import type { Outcome } from '../../../schema/turn';
import type { TelemetryRecord } from '../../record/record';
import type { KeepText } from '../../record/text';
import { asArray, asNumber, asObject, asString } from '../../record/values';
import type { Extraction } from '../adapter';
import { delegates, launched, notification, readInput, responseText } from './content';
import type { Data, SubagentData, ToolData } from './facts';

type Read = (payload: JsonObject, record: TelemetryRecord, keep: KeepText) => Data | undefined;

/** A batch repeats every output. Only short ones are kept again: the refusals, which no other hook has. */
const MAX_REFUSAL_LENGTH = 500;

const UNUSED_EVENTS = new Set([
  ...[
    'SessionStart',
    'InstructionsLoaded',
    'MessageDisplay',
    'PermissionRequest',
    'PreCompact',
    'PostCompact',
    'Notification',
  ],
  ...[
    'UserPromptExpansion',
    'Setup',
    'PreModelSwitch',
    'PostModelSwitch',
    'TeammateIdle',
    'TaskCreated',
    'TaskCompleted',
  ],
  ...[
    'Elicitation',
    'ElicitationResult',
    'ConfigChange',
    'WorktreeCreate',
    'WorktreeRemove',
    'CwdChanged',
    'FileChanged',
  ],
  ...['DirectoryAdded', 'PreSkillShellCommand'],
]);

// Agent SDK hosts relay these under other names.
const agentOf = (p: JsonObject): string | undefined => asString(p.agent_id ?? p.subagent_id);
const agentTypeOf = (p: JsonObject): string | undefined => asString(p.agent_type ?? p.subagent_type);

function tool(p: JsonObject, record: TelemetryRecord, keep: KeepText, outcome?: Outcome): ToolData | undefined {
  const [id, name] = [asString(p.tool_use_id), asString(p.tool_name)];
  if (!id) return undefined;
  const { task, editedFile } = readInput(name, asObject(p.tool_input), keep);
  return {
    type: 'tool',
    id,
    step: outcome ? 'post' : 'pre',
    name,
    agentType: agentTypeOf(p),
    start: record.time - (asNumber(p.duration_ms) ?? 0),
    end: outcome && record.time,
    outcome,
    input: keep(p.tool_input),
    error: keep(asString(p.error ?? p.reason)),
    task,
    editedFile,
  };
}

function transcriptPath(p: JsonObject, agent: string, step: SubagentData['step']): string | undefined {
  const given = asString(p.transcript_path);
  if (p.agent_transcript_path) return asString(p.agent_transcript_path);
  if (p.subagent_id && step === 'stop') return given;
  // Otherwise it is the main agent's file, and the subagent's lies in a folder of the same name.
  const separator = given?.includes('/') ? '/' : '\\';
  return given?.endsWith('.jsonl')
    ? [given.slice(0, -'.jsonl'.length), 'subagents', `agent-${agent}.jsonl`].join(separator)
    : undefined;
}

function subagent(
  p: JsonObject,
  keep: KeepText,
  step: SubagentData['step'],
  outcome?: Outcome,
): SubagentData | undefined {
  const agent = agentOf(p);
  // Compaction and prompt suggestions stop with an empty type. They are no subagents.
  if (!agent || (p.agent_type ?? p.subagent_type) === '') return undefined;
  return {
    type: 'subagent',
    step,
    agent,
    agentType: agentTypeOf(p),
    outcome,
    text: keep(asString(p.last_assistant_message)),
    error: keep(asString(p.error)),
    transcriptPath: transcriptPath(p, agent, step),
  };
}

function turnEnd(p: JsonObject, keep: KeepText, outcome: Outcome): Data {
  return { type: 'turnEnd', outcome, text: keep(asString(p.last_assistant_message)), error: keep(asString(p.error)) };
}

const EVENTS = new Map<string, Read>(
  Object.entries({
    UserPromptSubmit(p, record, keep) {
      const text = asString(p.prompt);
      return { type: 'prompt', text: keep(text), notifies: notification(text), trace: record.traceId };
    },
    PreToolUse: (p, record, keep) => tool(p, record, keep),
    PostToolUse(p, record, keep) {
      const data = tool(p, record, keep, asObject(p.tool_response)?.interrupted === true ? 'interrupted' : 'ok');
      if (!data) return undefined;
      data.result = keep(responseText(p.tool_response));
      data.launched = delegates(data.name) ? launched(asObject(p.tool_response)) : undefined;
      return data;
    },
    PostToolUseFailure: (p, record, keep) => tool(p, record, keep, p.is_interrupt === true ? 'interrupted' : 'error'),
    PermissionDenied: (p, record, keep) => tool(p, record, keep, 'denied'),
    PostToolBatch(p, _record, keep) {
      const calls = (asArray(p.tool_calls) ?? []).flatMap((call) => {
        const [id, response] = [asString(asObject(call)?.tool_use_id), asString(asObject(call)?.tool_response)];
        return id
          ? [{ id, result: response && response.length <= MAX_REFUSAL_LENGTH ? keep(response) : undefined }]
          : [];
      });
      return { type: 'batch', calls };
    },
    SubagentStart: (p, _record, keep) => subagent(p, keep, 'start'),
    SubagentStop: (p, _record, keep) => subagent(p, keep, 'stop', 'ok'),
    Stop: (p, _record, keep) => turnEnd(p, keep, 'ok'),
    StopFailure: (p, _record, keep) => (agentOf(p) ? subagent(p, keep, 'stop', 'error') : turnEnd(p, keep, 'error')),
    Interrupt: () => ({ type: 'turnEnd', outcome: 'interrupted' }),
    SessionEnd: () => ({ type: 'sessionEnd' }),
  } satisfies Record<string, Read>),
);

export function extractHook(record: TelemetryRecord, keep: KeepText): Extraction<Data> {
  const p = record.attributes;
  const [session, event = 'a hook with no event name'] = [asString(p.session_id), asString(p.hook_event_name)];
  if (!session) return { key: '', unknown: `${event} with no session` };
  const read = EVENTS.get(event);
  const fact = read?.(p, record, keep);
  if (fact) {
    fact.promptId = asString(p.prompt_id);
    fact.under = record.spanId;
    fact.agent = agentOf(p);
  }
  return { key: session, fact, unknown: read || UNUSED_EVENTS.has(event) ? undefined : event };
}
