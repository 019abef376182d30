// Divides a session into runs: turns in a root session, and runs of a subagent in a child session.
import type { Outcome } from '../../../schema/turn';
import { countWhile, entry } from '../../record/collections';
import type { TextRef } from '../../record/text';
import { callsOf, llmFields, type Call } from './calls';
import { latestAt, type Message, type Session, type Tool } from './sessions';

export interface Run {
  key: string;
  session: Session;
  start: number;
  /** The user message that opened it, then those that OpenCode added on the way. None if only spans tell of it. */
  prompts: Message[];
  calls: Call[];
  tools: Tool[];
  traces: Set<string>;
}

export interface Ending {
  outcome: Outcome;
  end: number;
  error?: TextRef;
}

export const newRun = (key: string, session: Session, start: number): Run => ({
  key,
  session,
  start,
  prompts: [],
  calls: [],
  tools: [],
  traces: new Set(),
});

export function isSynthetic({ texts }: Message): boolean {
  return texts.size > 0 && [...texts.values()].every((text) => text.synthetic);
}

export function reportedBy({ texts }: Message): string | undefined {
  return [...texts.values()].find((text) => text.reports)?.reports;
}

/** After any other finish the agent's loop goes on. */
const isFinal = (reply: Message): boolean =>
  !!reply.finish && reply.finish !== 'tool-calls' && reply.finish !== 'unknown';
const stopped = (reply: Message): boolean => isFinal(reply) || !!reply.failed || !!reply.aborted;

/** Whether OpenCode wrote this user message to carry on with the run before it. */
function continues(prompt: Message, previous: Message, lastReply: Message | undefined, isChild: boolean): boolean {
  if (prompt.request === 'auto-compaction') return true;
  if (previous.request === 'auto-compaction' && !prompt.submitted)
    return !!lastReply && isFinal(lastReply) && !lastReply.failed;
  if (!isSynthetic(prompt)) return false;
  if (previous.request === 'subtask' && !reportedBy(prompt)) return true;
  // A background subagent's report starts a turn only if the session is at rest.
  const atRest = lastReply && stopped(lastReply) && (lastReply.completed ?? Infinity) <= prompt.start;
  return (prompt.submitted || !!reportedBy(prompt)) && (isChild || !atRest);
}

function runsOfPrompts(session: Session): Run[] {
  const runs: Run[] = [];
  const known = new Set(session.messages.filter(({ role }) => role === 'prompt').map(({ message }) => message));
  const byId = new Map(session.messages.map((message) => [message.message, message]));
  let lastReply: Message | undefined;
  for (const message of session.messages) {
    // A reply proves its prompt, even if that has not arrived.
    const lacksPrompt = message.prompt !== undefined && !known.has(message.prompt);
    if (message.role === 'prompt' || lacksPrompt) {
      const id = message.prompt ?? message.message;
      const prompt = byId.get(id) ?? {
        message: id,
        start: message.start,
        texts: new Map(),
        steps: new Map(),
        origins: [],
      };
      const previous = runs.at(-1)?.prompts.at(-1);
      const isNew = !previous || !continues(prompt, previous, lastReply, session.parent !== undefined);
      if (isNew) runs.push(newRun(`${session.id} ${id}`, session, message.start));
      runs.at(-1)!.prompts.push(prompt);
      known.add(id);
    }
    if (message.role === 'reply') lastReply = message;
  }
  return runs;
}

/** How a run ended, or undefined while nothing says that it has. `next` is when the session's next run began. */
export function endingOf(run: Run, next = Infinity): Ending | undefined {
  const last = run.calls.findLast(({ side }) => side !== 'title');
  const { moments } = run.session;
  const since = Math.max(last?.start ?? 0, run.prompts.at(-1)?.start ?? run.start);
  const later = moments.slice(
    countWhile(moments, ({ time }) => time < since),
    countWhile(moments, ({ time }) => time < next),
  );
  const idle = later.find(({ data }) => data.is === 'idle');
  const idleAt = idle?.untimed ? undefined : idle?.time;
  if (!last) {
    const error = later.find(({ data }) => data.is === 'error')?.data;
    return error || idle || next < Infinity
      ? { outcome: error ? 'error' : 'unknown', end: idleAt ?? since, error: error?.error }
      : undefined;
  }

  const { message } = last;
  const { outcome, error, end: callEnd = since } = llmFields(last);
  const end = message?.completed ?? idleAt ?? callEnd;
  if (message?.aborted) return { outcome: 'interrupted', end };
  if (message?.failed) return { outcome: 'error', end, error };
  if (message?.created === undefined) {
    // Only spans and logs tell of it. A reply that asks for no tool is the last.
    const isLast = outcome === 'ok' && !last.side && last.attempts.at(-1)?.data.isFinal;
    if (isLast || idle) return { outcome: 'ok', end };
    return next < Infinity ? { outcome: outcome === 'error' ? 'error' : 'unknown', end, error } : undefined;
  }
  const answersLast =
    message.prompt === run.prompts.at(-1)?.message && run.prompts.at(-1)?.request !== 'auto-compaction';
  if (message.completed !== undefined && isFinal(message) && (answersLast || idle)) return { outcome: 'ok', end };
  if (message.completed === undefined && !idle) return undefined;
  // Between two steps: the user refused a tool or sent another prompt, or the agent is still at work.
  const refused = last.tools.some((tool) => tool.outcome === 'denied');
  const isOver = idle || next < Infinity || (refused && message.origins.some(({ source }) => source === 'history'));
  return isOver ? { outcome: refused ? 'denied' : outcome === 'error' ? 'error' : 'unknown', end, error } : undefined;
}

/** Puts each call and tool in its run: by its message's prompt, else by time, else in a run for its trace. */
export function runsOf(session: Session, launches: readonly Tool[]): Run[] {
  const prompted = runsOfPrompts(session);
  const byPrompt = new Map(prompted.flatMap((run) => run.prompts.map(({ message }) => [message, run])));
  const calls = callsOf(session);
  const runOfTool = new Map<Tool, Run>();
  const byTrace = new Map<string | undefined, Run>();
  const add = (run: Run, call: Call): void => {
    run.calls.push(call);
    for (const tool of call.tools) runOfTool.set(tool, run);
    if (call.trace) byTrace.set(call.trace, run);
    if (call.trace) run.traces.add(call.trace);
  };
  const unprompted = calls.filter((call) => {
    const run = byPrompt.get(call.message?.prompt ?? '');
    if (run) add(run, call);
    return !run;
  });

  const ends = new Map(prompted.map((run) => [run, endingOf(run)?.end ?? Infinity]));
  const promptedByTrace = new Map(byTrace);
  const traced = new Map<string, Run>();
  function runAt(time: number, trace: string | undefined): Run {
    const current = latestAt(prompted, time);
    if (current && (!trace || current.traces.has(trace))) return current;
    const known =
      promptedByTrace.get(trace) ??
      (current && !current.traces.size && time <= ends.get(current)! ? current : undefined);
    // One trace can hold several runs of a subagent that is resumed.
    const key = `${session.id} ${trace} ${latestAt(launches, time)?.call ?? ''}`;
    return known ?? entry(traced, key, () => newRun(key, session, time));
  }
  for (const call of unprompted) add(runAt(call.start, call.trace), call);
  for (const tool of session.tools) (runOfTool.get(tool) ?? runAt(tool.start, tool.trace)).tools.push(tool);

  const runs = [...prompted, ...traced.values()].sort((a, b) => a.start - b.start);
  for (const run of runs) run.calls.sort((a, b) => a.start - b.start);
  return runs;
}
