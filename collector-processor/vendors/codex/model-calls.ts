import { totalTokens } from '../../../schema/rollup';
import { countWhile, entry, groupBy } from '../../record/collections';
import type { Origin, Usage } from '../observation';
import { combine, joinCompletions, type ModelCall, type Reported } from '../reports';
import type { AttemptNote, Notes, UsageNote } from './notes';
import type { Run, Runs } from './runs';

export interface Requests {
  calls: ModelCall[];
  failures: Reported<AttemptNote>[];
}

interface Compaction {
  start: number;
  end?: number;
  from: Origin;
}

/** A run's requests to the model: its own, and those that compact its context. */
export interface ModelWork {
  own: Requests;
  side: Requests;
  compactions: Compaction[];
}

export function noWork(): ModelWork {
  return { own: { calls: [], failures: [] }, side: { calls: [], failures: [] }, compactions: [] };
}

export function tokensIn(usage: Usage | undefined): number {
  const { input = null, output = null, cacheRead = null, cacheWrite = null } = usage ?? {};
  return totalTokens({ input, output, cacheRead, cacheWrite }) ?? 0;
}

/** A usage span names no thread. Its grandparent names the turn. */
function locateUsage(notes: Notes, runs: Runs): Reported<UsageNote>[] {
  const parents = new Map(notes.stream.map(({ span, parentSpan }) => [span, parentSpan]));
  const samplings = new Map(notes.sampling.map((note) => [note.span, note]));
  return notes.usage.flatMap((note) => {
    if (note.thread) return [note];
    const sampling = samplings.get(parents.get(note.parentSpan ?? '') ?? '');
    const thread = runs.withTurn(sampling?.turn)?.thread;
    if (!sampling || !thread) return [];
    return [
      {
        ...note,
        thread,
        turn: sampling.turn,
        model: sampling.model,
        start: sampling.from.time,
        nativeSpanId: sampling.span,
      },
    ];
  });
}

/** Each once, in order. A broken stream may be logged twice, and is one failure of the request before it. */
function distinctAttempts(notes: readonly Reported<AttemptNote>[]): Reported<AttemptNote>[] {
  const unique = [...groupBy(notes, (note) => note.id ?? note.from.id).values()].map(([first]) => first!);
  return unique
    .sort((a, b) => a.end - b.end)
    .flatMap((attempt, i) => {
      if (attempt.failed !== 'stream') return [attempt];
      return unique[i - 1]?.failed ? [] : [{ ...attempt, start: unique[i - 1]?.start }];
    });
}

export function modelWorkOf(notes: Notes, runs: Runs): Map<Run, ModelWork> {
  const work = new Map<Run, ModelWork>();
  for (const { start, end, ...note } of notes.compaction) {
    const run = runs.of(note);
    if (!run) continue;
    const { compactions } = entry(work, run, noWork);
    const last = compactions.at(-1);
    if (start !== undefined && (!last || start > (last.end ?? Infinity)))
      compactions.push({ start, end, from: note.from });
    else if (last) last.end ??= end;
  }
  const requestsAt = (run: Run, time: number): Requests => {
    const { own, side, compactions } = entry(work, run, noWork);
    const last = compactions[countWhile(compactions, ({ start }) => start <= time) - 1];
    return last && time <= (last.end ?? -Infinity) + 1 ? side : own;
  };

  const attempts = new Map(
    [...groupBy(notes.attempt, (note) => note.thread)].map(([thread, all]) => [thread, distinctAttempts(all)]),
  );
  for (const attempt of [...attempts.values()].flat()) {
    const run = attempt.failed && runs.ownerOf({ ...attempt, from: { ...attempt.from, time: attempt.end } });
    if (run) requestsAt(run, attempt.end).failures.push(attempt);
  }

  const signature = ({ thread, usage }: UsageNote): string => `${thread} ${tokensIn(usage)}/${usage.output}`;
  for (const [key, reports] of joinCompletions(locateUsage(notes, runs), signature)) {
    const call = combine(
      reports.sort((a, b) => Number(a.from.source === 'history') - Number(b.from.source === 'history')),
    );
    const run = runs.ownerOf(call);
    if (!run) continue;
    const ofThread = attempts.get(call.thread) ?? [];
    const request = ofThread[countWhile(ofThread, (attempt) => attempt.end <= call.end) - 1];
    if (!call.nativeSpanId && request?.start !== undefined && request.start >= run.start) call.start ??= request.start;
    const requests = call.nativeSpanId ? entry(work, run, noWork).own : requestsAt(run, call.end);
    requests.calls.push({ ...call, key, reports });
  }
  return work;
}

/**
 * Compares a run's calls with Codex's own sum, and returns how many tokens no call holds.
 * Spans give no usage for a compaction, so if it has none, the difference is its usage.
 */
export function reconcile(
  run: Run,
  { own, side, compactions }: ModelWork,
  totals: Usage | undefined,
  model: string | undefined,
): number {
  if (!totals) return 0;
  const rest = { ...totals };
  for (const { usage } of [...own.calls, ...side.calls]) {
    for (const kind of ['input', 'output', 'cacheRead', 'cacheWrite'] as const) {
      if (rest[kind] !== undefined) rest[kind] -= usage?.[kind] ?? 0;
    }
  }
  const missing = Math.max(0, tokensIn(rest));
  const ends = side.calls.map((call) => call.end).sort((a, b) => a - b);
  const unbilled = compactions.find(
    ({ start, end = start }) => (ends[countWhile(ends, (time) => time < start)] ?? Infinity) > end + 1,
  );
  if (!missing || !unbilled) return missing;
  const { start, end = start } = unbilled;
  side.calls.push({ key: `${run.key} compaction`, start, end, model, usage: rest, reports: [unbilled] });
  return 0;
}
