// For adapters that must match the reports of several sources themselves, because those share no id.
import { countWhile, entry, groupBy } from '../record/collections';
import type { TextRef } from '../record/text';
import type { Fact } from './adapter';
import type { LlmObservation, Observation, Origin, Usage } from './observation';

/** One thing that a record says, with that record. */
export type Reported<Note> = Note & { from: Origin };

export type NotesByKind<Note extends { is: string }> = {
  [Kind in Note['is']]: Reported<Extract<Note, { is: Kind }>>[];
};

/** Sorts the notes of all facts by their kind, and keeps their order. */
export function notesByKind<Note extends { is: string }>(
  facts: readonly Fact<Note[]>[],
  kinds: readonly Note['is'][],
): NotesByKind<Note> {
  const notes: Record<string, Reported<Note>[]> = Object.fromEntries(kinds.map((kind) => [kind, []]));
  for (const from of facts) for (const note of from.data) notes[note.is]?.push({ ...note, from });
  return notes as NotesByKind<Note>;
}

/** Each field from the first part that sets it. */
export function combine<Part extends object>(parts: readonly Part[]): Part {
  const whole = {} as Part;
  for (const part of parts) for (const field in part) whole[field] ??= part[field];
  return whole;
}

/** An observation, and one more for each record behind it, so that its span lists them all. */
export function cited(observation: Observation, reports: readonly { from: Origin }[]): Observation[] {
  const { kind, key } = observation;
  return [observation, ...reports.map(({ from }) => ({ kind, key, rank: 0, from }))];
}

export function byStart(a: { start: number }, b: { start: number }): number {
  return a.start - b.start;
}

/** The last item that starts at or before a time. */
export function latestAt<Item extends { start: number }>(sorted: readonly Item[], time: number): Item | undefined {
  return sorted[countWhile(sorted, (item) => item.start <= time) - 1];
}

/** The first item with the highest score. A negative score rules an item out. */
export function bestOf<Item>(items: readonly Item[], scoreOf: (item: Item) => number): Item | undefined {
  let [best, highest]: [Item | undefined, number] = [undefined, -1];
  for (const item of items) {
    const score = scoreOf(item);
    if (score >= 0 && score > highest) [best, highest] = [item, score];
  }
  return best;
}

export interface Completion {
  start?: number;
  end: number;
  /** Tells the calls of one source apart, where that source may send a call twice. */
  id?: string;
  model?: string;
  usage?: Usage;
  result?: TextRef;
  responseId?: string;
  nativeSpanId?: string;
}

/**
 * Groups the reports of each model call. Every source gives the same token counts for a call, so these are its
 * signature, and the nth call with a signature in one source is the nth in another.
 */
export function joinCompletions<Report extends Reported<Completion>>(
  reports: readonly Report[],
  signatureOf: (report: Report) => string,
): Map<string, Report[]> {
  const seen = new Map<string, Map<string, number>>();
  return groupBy(reports, (report) => {
    const signature = signatureOf(report);
    const calls = entry(seen, `${report.from.source} ${signature}`, () => new Map<string, number>());
    return `${signature}#${entry(calls, report.id ?? report.from.id, () => calls.size)}`;
  });
}

export interface Failure {
  start?: number;
  end: number;
  model?: string;
  error?: TextRef;
}

export interface ModelCall extends Completion {
  key: string;
  reports: readonly { from: Origin }[];
}

/** One agent's model calls. A failed attempt belongs to the next call that succeeded; the last ones form a failed call. */
export function observeModelCalls(
  owner: string,
  calls: readonly ModelCall[],
  failures: readonly Reported<Failure>[],
): Observation[] {
  const ordered = calls.toSorted((a, b) => a.end - b.end);
  const failuresBefore = groupBy(failures, (failure) => countWhile(ordered, (call) => call.end < failure.end));
  const retries = (failed: readonly Failure[]): Partial<LlmObservation> =>
    failed.length ? { start: failed[0]!.start, failedAttempts: failed.length, error: failed.at(-1)!.error } : {};

  const observations = ordered.flatMap((call, i) => {
    const { key, start, end, model, usage, result, responseId, nativeSpanId } = call;
    const failed = failuresBefore.get(i) ?? [];
    const own = { start, end, model, usage, result, responseId, nativeSpanId };
    return cited({ kind: 'llm', key, rank: 1, owner, outcome: 'ok', ...own, ...retries(failed) }, [
      ...call.reports,
      ...failed,
    ]);
  });
  const failed = failuresBefore.get(ordered.length);
  if (!failed) return observations;
  const { end, model } = failed.at(-1)!;
  const key = `${owner} failed`;
  return observations.concat(
    cited({ kind: 'llm', key, rank: 1, owner, outcome: 'error', end, model, ...retries(failed) }, failed),
  );
}
