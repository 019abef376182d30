// Joins a session's assistant messages to the spans of their attempts. The two share no id.
import { groupBy } from '../../record/collections';
import type { Fact } from '../adapter';
import type { LlmObservation, Usage } from '../observation';
import type { AttemptFact, MomentFact } from './facts';
import { latestAt, type Message, type Session, type Tool } from './sessions';

/** One model call with its retries: a message, or a span that matches none. */
export interface Call {
  key: string;
  start: number;
  message?: Message;
  attempts: Fact<AttemptFact>[];
  moments: Fact<MomentFact>[];
  tools: Tool[];
  trace?: string;
  /** Why it was made, if not for the agent's own work. */
  side?: 'title' | 'compaction';
}

const KINDS = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;

const figures = (usage: Usage | undefined): string | undefined => usage && KINDS.map((kind) => usage[kind] ?? 0).join();
const answered = (call: Call): Fact<AttemptFact> | undefined => call.attempts.find(({ data }) => data.usage);
const momentsOf = (call: Call, kind: MomentFact['is']): MomentFact[] =>
  call.moments.map(({ data }) => data).filter(({ is }) => is === kind);

/** A message shows only its last step's tokens, so its steps come first. */
function billOf(message: Message | undefined): { usage?: Usage; costUsd?: number } {
  const steps = [...(message?.steps.values() ?? [])].filter((step) => step.usage);
  if (!steps.length) return { usage: message?.usage, costUsd: message?.cost };
  const usage: Usage = {};
  for (const kind of KINDS) usage[kind] = steps.reduce((sum, step) => sum + (step.usage?.[kind] ?? 0), 0);
  return { usage, costUsd: steps.reduce((sum, step) => sum + (step.cost ?? 0), 0) };
}

/** By token figures where there are any, since the clocks of spans and messages can drift apart. Else by time. */
function matchAttempts(calls: readonly Call[], attempts: readonly Fact<AttemptFact>[]): Fact<AttemptFact>[] {
  const byFigures = groupBy(calls.toReversed(), (call) => figures(billOf(call.message).usage));
  const taken = new Set<Call>();
  return attempts.filter((attempt) => {
    if (attempt.data.isTitle) return true;
    const own = figures(attempt.data.usage);
    const current = latestAt(calls, attempt.time);
    const isFree = current && !taken.has(current) && (current.trace ?? attempt.data.trace) === attempt.data.trace;
    let call = isFree && attempt.time <= (current.message?.completed ?? Infinity) ? current : undefined;
    if (own && figures(billOf(call?.message).usage) !== own) {
      const alike = byFigures.get(own) ?? [];
      while (taken.has(alike.at(-1)!)) alike.pop();
      call = alike.at(-1) ?? call;
    }
    if (!call) return true;
    if (own) taken.add(call);
    call.attempts.push(attempt);
    call.trace ??= attempt.data.trace;
    return false;
  });
}

/** The session's calls, in order. */
export function callsOf({ id, messages, tools, attempts, moments }: Session): Call[] {
  const toolsOf = groupBy(tools, (tool) => tool.message);
  const calls = messages
    .filter(({ role }) => role === 'reply')
    .map((message): Call => {
      const { start, trace } = message;
      return {
        key: `${id} ${message.message}`,
        start,
        message,
        trace,
        attempts: [],
        moments: [],
        tools: toolsOf.get(message.message) ?? [],
      };
    });

  const distinct = [...new Map(attempts.map((attempt) => [attempt.data.span ?? attempt.id, attempt])).values()];
  const usesTools = distinct.some(({ data }) => data.hasTools);
  const unmatched = matchAttempts(calls, distinct);
  for (const moment of moments) {
    const time = moment.untimed ? (moment.data.due ?? moment.time) : Math.min(moment.time, moment.data.due ?? Infinity);
    if (moment.data.is !== 'idle') latestAt(calls, time)?.moments.push(moment);
  }
  for (const call of calls) {
    if ((call.message?.agent ?? momentsOf(call, 'stream')[0]?.agent) === 'compaction') call.side = 'compaction';
  }
  for (const attempt of unmatched) {
    const { span = attempt.id, trace, isTitle, hasTools } = attempt.data;
    const side = isTitle ? 'title' : usesTools && !hasTools ? 'compaction' : undefined;
    calls.push({
      key: `${id} span ${span}`,
      start: attempt.time,
      trace,
      side,
      attempts: [attempt],
      moments: [],
      tools: [],
    });
  }
  calls.sort((a, b) => a.start - b.start);

  // A tool that only spans tell of ran inside the span of the call that asked for it.
  const ownWork = calls.filter(({ side }) => !side);
  const messageIds = new Set(messages.map(({ message }) => message));
  for (const tool of tools.filter(({ message = '' }) => !messageIds.has(message))) {
    const call = latestAt(ownWork, tool.start);
    if (call && tool.start <= (call.attempts.at(-1)?.data.end ?? 0)) call.tools.push(tool);
  }
  return calls;
}

/** OpenCode also writes an assistant message around a tool that the user ran, with `!` or a subtask command. */
export function calledModel(call: Call, request: Message | undefined): boolean {
  if (call.attempts.length || call.message?.usage || call.message?.steps.size) return true;
  return !(call.tools.length && request?.request === 'subtask' && call.tools[0]!.start - call.start < 1000);
}

export function replyText({ message, attempts }: Call): LlmObservation['result'] {
  const texts = [...(message?.texts.values() ?? [])].sort((a, b) => (a.part < b.part ? -1 : 1));
  return texts.findLast(({ text }) => text)?.text ?? attempts.at(-1)?.data.result;
}

function outcomeOf(call: Call, hasUsage: boolean): LlmObservation['outcome'] {
  const { message, attempts, tools } = call;
  if (hasUsage) return 'ok';
  if (!message) return attempts[0]?.data.outcome;
  // A context overflow is not written on the message.
  if (!message.aborted && (message.failed || (!message.finish && momentsOf(call, 'error').length))) return 'error';
  // Usage comes only once the call's tools have ended. A call that has started one was billed all the same.
  if (tools.length || message.created === undefined) return 'unknown';
  if (message.aborted) return 'cancelled';
  return message.completed === undefined ? undefined : 'unknown';
}

/** The message and the span both stay open while the call's tools run, so the call ends when its last tool starts. */
function endOf(call: Call): number | undefined {
  const { message, attempts, tools } = call;
  const spanEnd = (message ? answered(call) : attempts[0])?.data.end;
  return tools.at(-1)?.start ?? spanEnd ?? message?.completed;
}

export function llmFields(call: Call): Omit<LlmObservation, 'rank' | 'owner'> {
  const { key, start, message, attempts } = call;
  const span = (answered(call) ?? attempts.at(-1))?.data;
  const { usage = span?.usage, costUsd } = billOf(message);
  const outcome = outcomeOf(call, usage !== undefined);
  const retries = momentsOf(call, 'retry');
  const failedSpans = attempts.filter(({ data }) => data.outcome === 'error');
  const reported = new Set(retries.map(({ attempt, due }) => `${attempt} ${due}`)).size + Number(outcome === 'error');
  const logged = message?.created === undefined ? momentsOf(call, 'stream-error').length : 0;
  return {
    kind: 'llm',
    key,
    start,
    end: endOf(call),
    outcome,
    model: message?.model ?? span?.model ?? momentsOf(call, 'stream')[0]?.model,
    usage,
    costUsd,
    failedAttempts: Math.max(reported, failedSpans.length, logged),
    nativeId: message?.message ?? span?.responseId,
    nativeSpanId: span?.span,
    responseId: span?.responseId,
    result: replyText(call),
    error:
      message?.error ?? momentsOf(call, 'error')[0]?.error ?? failedSpans.at(-1)?.data.error ?? retries.at(-1)?.error,
  };
}
