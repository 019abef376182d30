import type { Attribution, LlmSpan, Outcome, ToolSpan } from '../../schema/turn';
import type { TextRef } from '../record/text';
import type { Origin } from '../vendors/observation';
import { bill, wholeFigure } from './bill';
import type { Ids } from './ids';
import type { MergedCall, MergedRun } from './merge';

export type CallSpan = LlmSpan<TextRef> | ToolSpan<TextRef>;

/** The first and last time among records. Arrival times count only where there is no other. */
export function timeRange(origins: readonly Origin[]): [number, number] | undefined {
  const timed = origins.filter((origin) => !origin.untimed);
  let range: [number, number] | undefined;
  for (const { time } of timed.length ? timed : origins) {
    range = range ? [Math.min(range[0], time), Math.max(range[1], time)] : [time, time];
  }
  return range;
}

export function outcomeOf(thing: MergedCall | MergedRun): Outcome {
  return thing.outcome ?? (thing.end === undefined ? 'open' : 'unknown');
}

function attributionOf(call: MergedCall): Attribution {
  return (
    call.attribution ?? (call.origins.some(({ source }) => source === 'span' || source === 'log') ? 'native' : 'hooks')
  );
}

/** `agentStart` stands in for a call that has no time at all. */
export function callSpan(call: MergedCall, agent: MergedRun, agentId: string, agentStart: number, ids: Ids): CallSpan {
  const start = call.start ?? timeRange(call.origins)?.[0] ?? call.end ?? agentStart;
  const end = call.end === undefined ? null : Math.max(call.end, start);
  const own = outcomeOf(call);
  const outcome = own === 'open' && outcomeOf(agent) !== 'open' ? 'unknown' : own;
  const span = {
    id: ids.span(call.kind, call.key),
    parentId: agentId,
    agentId,
    start,
    end,
    outcome,
    attribution: attributionOf(call),
    nativeId: call.nativeId,
    nativeSpanId: call.nativeSpanId,
    result: call.result ?? null,
    error: call.error,
  };
  if (call.kind === 'tool') {
    const { name = 'tool', input = null, description, editedFile } = call;
    return Object.assign(span, { kind: 'tool_call' as const, name, input, description, editedFile });
  }
  return Object.assign(span, bill(call, start), {
    kind: 'llm_call' as const,
    name: call.model ?? 'model',
    failedAttempts: Math.max(wholeFigure(call.failedAttempts) ?? 0, Number(outcome === 'error')),
    responseId: call.responseId,
  });
}
