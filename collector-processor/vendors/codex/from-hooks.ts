import type { TelemetryRecord } from '../../record/record';
import type { KeepText } from '../../record/text';
import { asString } from '../../record/values';
import { outcomeOf, readInput, readOutput, spawnedThread, toolName, turnId } from './formats';
import type { Note, RunNote } from './notes';

/** Undefined for an event that is not known. */
export function notesOfHook({ attributes: hook, time }: TelemetryRecord, keep: KeepText): Note[] | undefined {
  const [session, agent] = [asString(hook.session_id), asString(hook.agent_id)];
  const thread = agent ?? session;
  if (!thread) return undefined;
  const place = { thread, turn: turnId(hook.turn_id) };
  // `SubagentStop` gives the parent's file as `transcript_path`; a subagent's other hooks give its own.
  const path = asString(hook.agent_transcript_path ?? hook.transcript_path);
  const run: RunNote = {
    is: 'run',
    ...place,
    role: agent ? 'subagent' : 'main',
    session,
    type: asString(hook.agent_type),
    model: asString(hook.model),
    transcriptPath: !agent || path?.includes(agent) ? path : undefined,
  };

  switch (hook.hook_event_name) {
    case 'SessionStart':
    case 'PermissionRequest':
      return [];
    case 'SessionEnd':
      return [{ is: 'exit', thread }];
    case 'UserPromptSubmit':
      return [{ ...run, prompted: true, start: time, prompt: keep(asString(hook.prompt)) }];
    case 'SubagentStart':
      return [{ ...run, start: time }];
    case 'Stop':
    case 'SubagentStop':
      return [{ ...run, end: time, outcome: 'ok', result: keep(asString(hook.last_assistant_message)) }];
    case 'Interrupt':
      return [{ ...run, end: time, outcome: 'interrupted' }];
    case 'PreCompact':
      return [run, { is: 'compaction', ...place, start: time }];
    case 'PostCompact':
      return [hook.trigger === 'manual' ? { ...run, end: time } : run, { is: 'compaction', ...place, end: time }];
    case 'PreToolUse':
    case 'PostToolUse': {
      const [call, name] = [asString(hook.tool_use_id), toolName(hook.tool_name)];
      if (!call) return undefined;
      const tool = { ...readInput(name, hook.tool_input, keep), is: 'tool', ...place, call, name } as const;
      if (hook.hook_event_name === 'PreToolUse') return [run, { ...tool, start: time }];
      const done: Note = {
        ...tool,
        end: time,
        outcome: outcomeOf(name, true),
        ...readOutput(hook.tool_response, keep),
      };
      const child = spawnedThread(name, hook.tool_response);
      return child ? [done, { is: 'launch', child, parentThread: thread, call }] : [done];
    }
    default:
      return undefined;
  }
}
