import { isToolError } from '../../../schema/rollup';
import type { Outcome } from '../../../schema/turn';
import { countWhile, entry, groupBy } from '../../record/collections';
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
function fit(call: ToolCall, report: Report): number {
  if (call.id && report.id) return call.id === report.id ? 8 : -1;
  if (call.reports.some(({ by }) => by === report.by)) return -1;
  if (call.agent !== undefined && report.agent !== undefined && call.agent !== report.agent) return -1;
  // Arguments are only a hint: a hook or the user may change them before the call runs.
  if (call.input && report.input) return call.input === report.input ? 4 : 0;
  const gap = call.end === undefined || report.end === undefined ? Infinity : Math.abs(call.end - report.end);
  return 1 + Number(failed(call) === failed(report)) + 1 / (2 + gap);
}

/** Joins the reports of one turn's tool calls. `calls` are its agents' model calls, in order. */
export function toolCallsOf(notes: readonly Reported<ToolNote>[], calls: readonly Call[]): ToolCall[] {
  const replies = groupBy(calls, (call) => call.agent);
  const reports = notes.map((note) => timed(note, replies));
  reports.sort(
    (a, b) =>
      byStart(a, b) || REPORT_ORDER.indexOf(a.by) - REPORT_ORDER.indexOf(b.by) || Number(!a.input) - Number(!b.input),
  );

  const tools: ToolCall[] = [];
  const running = new Map<string | undefined, ToolCall[]>();
  for (const report of reports) {
    const candidates = entry(running, report.name, () => [])
      .filter(({ until = Infinity }) => until + CLOCK_SLACK_MS >= report.start)
      .slice(-MAX_PARALLEL_CALLS);
    running.set(report.name, candidates);
    const call = bestOf(candidates, (candidate) => fit(candidate, report));
    if (call) {
      call.reports.push(report);
      call.id ??= report.id;
      call.agent ??= report.agent;
      call.input ??= report.input;
      call.end ??= report.end;
      call.outcome ??= report.outcome;
      if (report.until !== undefined) call.until = Math.max(call.until ?? 0, report.until);
    } else {
      tools.push({ ...report, reports: [report] });
      candidates.push(tools.at(-1)!);
    }
  }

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
