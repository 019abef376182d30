import type { JsonObject } from '../../../schema/json';
import type { TelemetryRecord } from '../../record/record';
import type { KeepText } from '../../record/text';
import { asBoolean, asCount, asNumber, asString } from '../../record/values';
import {
  keepReadable,
  outcomeOf,
  readInput,
  readOutput,
  spawnedThread,
  taskName,
  toolName,
  turnId,
  usageOf,
} from './formats';
import type { Note } from './notes';

const TITLE_PROMPT = 'Generate a concise, single-line task title';
/** Events that say nothing of the tree. */
const QUIET =
  /^codex\.(startup_phase|turn_ttft|turn_cost|guardian_\w+|websocket_(connect|event)|sandbox_outcome|auth_recovery)$/;

export function attemptOf(event: JsonObject, end: number, spanId: string | undefined, keep: KeepText): Note[] {
  // Codex also asks for its list of models this way.
  if (!(asString(event.endpoint) ?? '/responses').includes('/responses')) return [];
  const status = asCount(event['http.response.status_code']) ?? 200;
  const error = asString(event['error.message']);
  const duration = asNumber(event.duration_ms) ?? 0;
  return [
    {
      is: 'attempt',
      thread: asString(event['conversation.id']),
      id: spanId && `${spanId} ${asNumber(event.attempt)} ${duration}`,
      start: end - duration,
      end,
      failed: error || status >= 400 ? 'request' : undefined,
      fatal: [400, 403, 404].includes(status) || undefined,
      error: keep(error),
      model: asString(event.model),
    },
  ];
}

/** Undefined for an event that is not known. */
export function notesOfLog(log: TelemetryRecord, keep: KeepText): Note[] | undefined {
  const { attributes, time, traceId: trace } = log;
  const event = asString(attributes['event.name']);
  const thread = asString(attributes['conversation.id']);
  const model = asString(attributes.model);
  switch (event) {
    case 'codex.conversation_starts': {
      const { originator, approval_policy: approval, sandbox_policy: sandbox } = attributes;
      const looksHidden = originator === 'codex-tui' && approval === 'never' && sandbox === 'read-only';
      return thread && looksHidden ? [{ is: 'thread', thread, looksHidden }] : [];
    }
    case 'codex.user_prompt':
      return [
        {
          is: 'run',
          thread,
          prompted: true,
          prompt: keepReadable(attributes.prompt, keep),
          role: asString(attributes.prompt)?.startsWith(TITLE_PROMPT) ? 'hidden' : undefined,
          model,
          trace,
          version: asString(attributes['app.version']),
          user: asString(attributes['user.email']),
        },
      ];
    case 'codex.api_request':
    case 'codex.websocket_request':
      return attemptOf(attributes, time, log.spanId, keep);
    case 'codex.sse_event':
      return streamNotes(log, keep);
    case 'codex.tool_decision':
    case 'codex.tool_result':
      return toolNotes(log, keep);
    case 'codex.agent_communication':
      return messageNotes(log, keep);
    case 'codex.agent_response':
      return [
        {
          is: 'run',
          thread,
          turn: turnId(attributes['turn.id']),
          end: time,
          result: keepReadable(attributes.response, keep),
          role: attributes['agent.type'] === 'subagent' ? 'subagent' : undefined,
          parentThread: asString(attributes['parent.conversation.id']),
          parentTurn: turnId(attributes['parent.turn.id']),
          rootTurn: turnId(attributes['root.turn.id']),
          trace,
        },
      ];
    default:
      return !event || QUIET.test(event) ? [] : undefined;
  }
}

function streamNotes({ attributes, time: end }: TelemetryRecord, keep: KeepText): Note[] {
  const said = { thread: asString(attributes['conversation.id']), model: asString(attributes.model), end };
  const error = asString(attributes['error.message']);
  if (error) return [{ is: 'attempt', ...said, failed: 'stream', error: keep(error) }];
  const count = (kind: string): unknown => attributes[`${kind}_token_count`];
  const usage = usageOf(count('input'), count('output'), count('cached'), count('cache_write'));
  // A response with no output only warms up a WebSocket. Codex leaves it out of its own sums too.
  return usage?.output ? [{ is: 'usage', ...said, usage }] : [];
}

function toolNotes({ attributes, time, spanId }: TelemetryRecord, keep: KeepText): Note[] | undefined {
  const [thread, call] = [asString(attributes['conversation.id']), asString(attributes.call_id)];
  if (!thread || !call) return undefined;
  const name = toolName(attributes.tool_name);
  if (attributes['event.name'] === 'codex.tool_decision') {
    const denied = /^(denied|abort|timed_?out)/i.test(asString(attributes.decision) ?? '');
    return [{ is: 'tool', thread, call, name, outcome: denied ? 'denied' : undefined }];
  }
  const output = typeof attributes.output === 'string' ? attributes.output : undefined;
  const notes: Note[] = [
    {
      ...readInput(name, attributes.arguments, keep),
      is: 'tool',
      thread,
      call,
      name,
      start: time - (asNumber(attributes.duration_ms) ?? 0),
      end: time,
      outcome: outcomeOf(name, asBoolean(attributes.success), output),
      ...readOutput(output, keep),
      handledIn: spanId,
    },
  ];
  const [task, child] = [taskName(attributes.agent_name), spawnedThread(name, output)];
  if (task) notes.push({ is: 'thread', thread, role: 'subagent', description: keep(task) });
  if (child) notes.push({ is: 'launch', child, parentThread: thread, call });
  return notes;
}

function messageNotes({ attributes, time, spanId }: TelemetryRecord, keep: KeepText): Note[] {
  const [sender, child] = [asString(attributes.sender_thread_id), asString(attributes.receiver_thread_id)];
  if (!sender || !child) return [];
  const { kind } = attributes;
  if (kind === 'result') return [{ is: 'run', thread: sender, end: time, role: 'subagent', parentThread: child }];
  if (kind !== 'spawn' && kind !== 'followup') return [];
  // A message that starts a turn gives it its id.
  const turn = turnId(attributes.communication_id);
  const task = keepReadable(attributes.content, keep);
  const launch: Note = { is: 'launch', child, turn, parentThread: sender, handledIn: spanId, task };
  const run = { is: 'run', thread: child, turn, start: time } as const;
  return [launch, kind === 'spawn' ? { ...run, role: 'subagent', parentThread: sender } : { ...run, tentative: true }];
}
