import { isToolError } from '../../../schema/rollup';
import type { Outcome, Source } from '../../../schema/turn';
import { countWhile, entry, groupBy } from '../../record/collections';
import type { Observation } from '../observation';
import { bestOf, byStart, cited, combine, type Reported } from '../reports';
import { PATCH, SCRIPT } from './formats';
import type { ToolNote } from './notes';
import type { Run, Runs } from './runs';

export interface ToolCall extends Reported<ToolNote> {
  run: Run;
  start: number;
  reports: Reported<ToolNote>[];
}

const SOURCE_ORDER: Source[] = ['log', 'history', 'span', 'hook'];
/** How much later than its script's end a hook may report a call's start. */
const HOOK_LAG_MS = 1000;
const MAX_PARALLEL_SCRIPTS = 32;

/** The first source that knows, but an abort or a denial says more than the failure that it causes. */
function outcomeOf(reports: readonly ToolNote[]): Outcome | undefined {
  const outcomes = reports.map((report) => report.outcome);
  return (
    outcomes.find((outcome) => outcome === 'interrupted' || outcome === 'denied') ??
    outcomes.find((outcome) => outcome && outcome !== 'unknown') ??
    outcomes.find(Boolean)
  );
}

function join(reports: Reported<ToolNote>[], runs: Runs): ToolCall[] {
  const first = reports[0]!.from.time;
  reports.sort((a, b) => SOURCE_ORDER.indexOf(a.from.source) - SOURCE_ORDER.indexOf(b.from.source));
  const call = combine(reports);
  // The span's end waits for the model's reply to end too, so the log's is the better one.
  const start = reports.find((report) => report.nativeSpanId)?.start ?? call.start ?? first;
  const run = runs.ownerOf({ ...call, from: { ...call.from, time: start } });
  return run ? [{ ...call, run, start, outcome: outcomeOf(reports), reports }] : [];
}

/** Each run's tool calls, in order. */
export function toolCallsOf(notes: readonly Reported<ToolNote>[], runs: Runs): Map<Run, ToolCall[]> {
  const calls = [...groupBy(notes, (note) => `${note.thread} ${note.call}`).values()].flatMap((reports) =>
    join(reports, runs),
  );
  const byRun = groupBy(calls.sort(byStart), (call) => call.run);
  for (const [run, own] of byRun) byRun.set(run, foldScripts(own));
  return byRun;
}

function failed({ outcome }: ToolCall): boolean {
  return outcome !== undefined && isToolError(outcome);
}

/** A script is shown as the calls that it made. It is a call itself only if it made none, or failed apart from them. */
function foldScripts(calls: readonly ToolCall[]): ToolCall[] {
  const scripts = calls.filter((call) => call.name === SCRIPT);
  const madeBy = new Map<ToolCall, ToolCall[]>();
  for (const call of calls.filter(({ call }) => call.startsWith('exec-'))) {
    const begun = countWhile(scripts, (script) => script.start <= call.start + 1);
    const script = bestOf(scripts.slice(Math.max(0, begun - MAX_PARALLEL_SCRIPTS), begun), (candidate) => {
      const late = call.start - (candidate.end ?? Infinity);
      if (late > (call.from.source === 'hook' ? HOOK_LAG_MS : 1)) return -1;
      const names = candidate.mentions?.includes(call.name ?? '') !== false;
      return (
        8 * Number(names) +
        4 * Number(!madeBy.has(candidate)) +
        2 * Number(late <= 1) +
        Number(failed(candidate) === failed(call))
      );
    });
    if (script) entry(madeBy, script, () => []).push(call);
  }

  return calls.filter((call) => {
    if (call.name !== SCRIPT) return true;
    const [first, ...others] = madeBy.get(call) ?? [];
    if (!first) {
      // Rollouts hold no row for a call that was refused, or that only reads.
      if (call.mentions?.length === 1 && !call.nativeSpanId) call.name = call.mentions[0];
      return true;
    }
    if (others.length) return failed(call) && !failed(first) && !others.some(failed);
    first.reports.push(...call.reports);
    first.input ??= call.input;
    first.result ??= call.result;
    first.editedFile ??= first.name === PATCH ? call.editedFile : undefined;
    first.end ??= call.end;
    // Without its output, a script that ended well says nothing of its command's exit code.
    const unsaid = !first.outcome || (first.outcome === 'unknown' && call.from.source !== 'span');
    if (unsaid || (failed(call) && !failed(first))) first.outcome = call.outcome ?? first.outcome;
    return false;
  });
}

export function toolKey({ run, call }: ToolCall): string {
  return `${run.thread} ${call}`;
}

/** `stopped` says that the run's stop hook came. */
export function observeTool(tool: ToolCall, stopped: boolean): Observation[] {
  const { name, start, end, input, result, error, description, nativeSpanId } = tool;
  // A patch that does not apply fires no second hook.
  const outcome = tool.outcome ?? (stopped && name === PATCH && tool.from.source === 'hook' ? 'error' : undefined);
  const editedFile = name === PATCH ? tool.editedFile : undefined;
  const own = { name, start, end, outcome, input, result, error, description, editedFile, nativeSpanId };
  return cited(
    { kind: 'tool', key: toolKey(tool), rank: 1, owner: tool.run.key, nativeId: tool.call, ...own },
    tool.reports,
  );
}
