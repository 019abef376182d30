import type { JsonObject } from '../../../schema/json';
import type { Outcome } from '../../../schema/turn';
import { nanosToMillis, type TelemetryRecord } from '../../record/record';
import type { KeepText } from '../../record/text';
import { asBoolean, asString } from '../../record/values';
import { outcomeOf, toolName, turnId, usageOf } from './formats';
import { attemptOf } from './from-logs';
import type { Note, Place } from './notes';

const RUN_OUTCOMES = new Map<unknown, Outcome>([
  ['completed', 'ok'],
  ['failed', 'error'],
  ['interrupted', 'interrupted'],
  ['aborted', 'interrupted'],
]);

function placeOf(attributes: JsonObject): Place {
  return { thread: asString(attributes['conversation.id']), turn: turnId(attributes['turn.id'] ?? attributes.turn_id) };
}

/** All but one span in fifty say nothing. */
export function notesOfSpan(span: TelemetryRecord, keep: KeepText): Note[] {
  const notes = ownNotes(span, keep);
  for (const { attributes, timeNs } of span.events ?? []) {
    notes.push(...eventNotes(span, attributes, timeNs ? nanosToMillis(timeNs) : span.time, keep));
  }
  return notes;
}

function ownNotes(span: TelemetryRecord, keep: KeepText): Note[] {
  const { name, attributes, time: start, end = start, spanId = '', parentSpanId: parentSpan, traceId: trace } = span;
  const model = asString(attributes.model);
  switch (name) {
    case 'turn/start': {
      const hidden = asString(attributes['rpc.request_id'])?.startsWith('temporary-structured');
      return [
        { is: 'run', ...placeOf(attributes), tentative: true, prompted: true, role: hidden ? 'hidden' : 'main', trace },
      ];
    }
    case 'op.dispatch.turn_input':
      // The first multi-agent tools hand work over as if a user had typed it.
      return [{ is: 'launch', turn: turnId(attributes['submission.id']), handledIn: parentSpan }];
    case 'codex.turn_input':
      return [{ is: 'run', ...placeOf(attributes), tentative: true, start }];
    case 'session_task.turn':
    case 'session_task.compact':
    case 'session_task.review': {
      const total = (kind: string): unknown => attributes[`codex.turn.token_usage.${kind}_tokens`];
      return [
        {
          is: 'run',
          ...placeOf(attributes),
          thread: asString(attributes['thread.id']),
          start,
          end,
          model,
          trace,
          nativeSpanId: spanId,
          prompt: name === 'session_task.compact' ? keep('/compact') : undefined,
          totals: usageOf(total('input'), total('output'), total('cached_input'), total('cache_write_input')),
          version: asString(span.resource['service.version']),
        },
      ];
    }
    case 'codex.compaction':
      return [{ is: 'compaction', ...placeOf(attributes), start, end }];
    case 'try_run_sampling_request':
      return [{ is: 'sampling', span: spanId, turn: placeOf(attributes).turn, model }];
    case 'receiving_stream':
      return [{ is: 'stream', span: spanId, parentSpan }];
    case 'handle_responses': {
      const count = (kind: string): unknown => attributes[`gen_ai.usage.${kind}_tokens`];
      const usage = usageOf(count('input'), count('output'), count('cache_read.input'), count('cache_write.input'));
      return usage ? [{ is: 'usage', end, usage, parentSpan }] : [];
    }
  }
  const call = asString(attributes.call_id);
  if (attributes['codex.tool.phase'] !== 'dispatch' || !call) return [];
  const outcome = asBoolean(attributes.aborted) ? 'interrupted' : undefined;
  const tool = toolName(attributes.tool_name);
  return [{ is: 'tool', ...placeOf(attributes), call, name: tool, start, end, outcome, nativeSpanId: spanId }];
}

/** Spans repeat most logs as events, without their texts. */
function eventNotes(span: TelemetryRecord, event: JsonObject, time: number, keep: KeepText): Note[] {
  const place = placeOf(event);
  const [call, child] = [asString(event.call_id), asString(event.child_thread_id)];
  const name = toolName(event.tool_name);
  switch (event['event.name']) {
    case 'codex.api_request':
    case 'codex.websocket_request':
      return attemptOf(event, time, span.spanId, keep);
    case 'codex.tool_call_received':
      // It is exported at once, so it shows a call during which the process dies.
      return call && place.turn ? [{ is: 'tool', ...place, call, name }] : [];
    case 'codex.tool_result': {
      const outcome = outcomeOf(name, asBoolean(event.success));
      return call ? [{ is: 'tool', ...place, call, name, outcome, handledIn: span.spanId }] : [];
    }
    case 'codex.multi_agent.spawned':
      if (!child) return [];
      return [
        { is: 'launch', child, parentThread: place.thread, handledIn: span.spanId },
        { is: 'thread', thread: child, session: asString(event.root_thread_id) },
      ];
    case 'codex.multi_agent.turn.lifecycle': {
      if (!child) return [];
      const run = { is: 'run', thread: child, turn: place.turn, role: 'subagent', trace: span.traceId } as const;
      if (event.status !== 'started') return [{ ...run, end: time, outcome: RUN_OUTCOMES.get(event.status) }];
      return [
        { ...run, start: time },
        { is: 'launch', child, turn: place.turn, handledIn: span.parentSpanId },
      ];
    }
    case 'codex.turn_profile':
      return span.name === 'op.dispatch.interrupt' ? [{ is: 'run', ...place, outcome: 'interrupted' }] : [];
    default:
      return [];
  }
}
