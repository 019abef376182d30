import { isToolError } from '../../../schema/rollup';
import type { Outcome } from '../../../schema/turn';
import { countWhile, groupBy } from '../../record/collections';
import { bestOf, byStart, combine, type Reported } from '../reports';
import type { Call } from './model-calls';
import type { ToolNote } from './notes';

/** `start` and `until` bound the time in which the call ran. */
type Report = Reported<ToolNote> & { start: number; until?: number };

export interface ToolCall extends Report {
  reports: Report[];
}

const REPORT_ORDER: ToolNote['by'][] = ['request', 'history', 'log', 'span', 'before', 'after'];
const FIELD_ORDER: ToolNote['by'][] = ['span', 'history', 'log', 'after', 'before', 'request'];
/** Any source that saw a failure is right: the others call a failed command a success. */
const OUTCOME_ORDER: Outcome[] = ['denied', 'interrupted', 'error', 'ok', 'unknown'];
const CLOCK_SLACK_MS = 50;
const MAX_PARALLEL_CALLS = 128;

/** A log is written when its whole batch has ended. The batch began with its agent's last reply. */
function timed(note: Reported<ToolNote>, replies: Map<string | undefined, Call[]>): Report {
  if (note.by !== 'log') return { ...note, start: note.start ?? note.end ?? note.from.time, until: note.end };
  const { duration = 0, from } = note;
  const own = replies.get(note.agent) ?? [];
  const start =
    own[countWhile(own, (call) => call.end <= from.time - duration + CLOCK_SLACK_MS) - 1]?.end ?? from.time - duration;
  return { ...note, start, end: Math.min(start + duration, from.time), until: from.time };
}

function failed({ outcome }: Report): boolean {
  return outcome !== undefined && isToolError(outcome);
}

/** How well a report fits a call that was running at its time. Only spans and transcripts have the call's id. */
function fit(call: ToolCall, report: ToolCall): number {
  if (call.id && report.id) return call.id === report.id ? 8 : -1;
  if (call.reports.some(({ by }) => report.reports.some((other) => other.by === by))) return -1;
  if (call.agent !== undefined && report.agent !== undefined && call.agent !== report.agent) return -1;
  // Arguments are only a hint: a hook or the user may change them before the call runs.
  if (call.input && report.input) return call.input === report.input ? 4 : 0;
  const gap = call.end === undefined || report.end === undefined ? Infinity : Math.abs(call.end - report.end);
  return 1 + Number(failed(call) === failed(report)) + 1 / (2 + gap);
}

/** Puts each part with the call that it fits best among those running at its time, or else begins a call. */
function join(parts: ToolCall[]): ToolCall[] {
  const rank = ({ by, input }: Report): number => 2 * REPORT_ORDER.indexOf(by) + Number(!input);
  const tools: ToolCall[] = [];
  const running = new Map<string | undefined, ToolCall[]>();
  for (const part of parts.sort((a, b) => byStart(a, b) || rank(a) - rank(b))) {
    const candidates = (running.get(part.name) ?? [])
      .filter(({ until = Infinity }) => until + CLOCK_SLACK_MS >= part.start)
      .slice(-MAX_PARALLEL_CALLS);
    running.set(part.name, candidates);
    const call = bestOf(candidates, (candidate) => fit(candidate, part));
    if (!call) {
      tools.push(part);
      candidates.push(part);
      continue;
    }
    call.reports.push(...part.reports);
    call.id ??= part.id;
    call.agent ??= part.agent;
    call.input ??= part.input;
    call.end ??= part.end;
    call.outcome ??= part.outcome;
    if (part.until !== undefined) call.until = Math.max(call.until ?? 0, part.until);
  }
  return tools;
}

/** Joins the reports of one turn's tool calls. `calls` are its agents' model calls, in order. */
export function toolCallsOf(notes: readonly Reported<ToolNote>[], calls: readonly Call[]): ToolCall[] {
  const replies = groupBy(calls, (call) => call.agent);
  const parts = notes.map((note) => timed(note, replies)).map((report) => ({ ...report, reports: [report] }));
  // The two hooks are paired first: where other sources have no arguments, only its end tells parallel calls apart.
  const isHook = ({ from }: Report): boolean => from.source === 'hook';
  const tools = join([...join(parts.filter(isHook)), ...parts.filter((part) => !isHook(part))]);

  // A request that nothing else reports was under way, if it is in its agent's last reply. Otherwise it never ran.
  const neverRan = ({ reports, agent, start }: ToolCall): boolean =>
    reports.length === 1 &&
    reports[0]!.by === 'request' &&
    start < (replies.get(agent)?.at(-1)?.end ?? 0) - CLOCK_SLACK_MS;
  return tools.filter((tool) => !neverRan(tool)).map(settle);
}

function settle({ reports, start }: ToolCall): ToolCall {
  reports.sort((a, b) => FIELD_ORDER.indexOf(a.by) - FIELD_ORDER.indexOf(b.by));
  const by = (kind: ToolNote['by']): Report | undefined => reports.find((report) => report.by === kind);
  return {
    ...combine(reports),
    start: by('span')?.start ?? start,
    end: by('span')?.end ?? by('after')?.end ?? by('log')?.end ?? by('history')?.end,
    // A span cuts a long output.
    result: by('history')?.result ?? by('after')?.result ?? by('span')?.result,
    outcome: OUTCOME_ORDER.find((outcome) => reports.some((report) => report.outcome === outcome)),
    reports,
  };
}
