import { countWhile, entry } from '../../record/collections';
import { combine, joinCompletions, type ModelCall, type Reported } from '../reports';
import type { CompletionNote, FailureNote, Notes } from './notes';

export type Call = ModelCall & Reported<CompletionNote>;

/** Logs and transcripts have all counts. Spans lack the cache and the thoughts. */
const SOURCE_ORDER = ['log', 'history', 'hook', 'span'];
/** The records of one event are written within this time. */
const SAME_EVENT_MS = 500;

/** Each model call once, in the order in which they ended. */
export function modelCallsOf({ completion }: Notes): Call[] {
  const counted = completion.filter((note) => note.counts);
  const groups = joinCompletions(
    counted.filter((note) => note.from.source !== 'hook'),
    (note) => `${note.agent} ${note.counts}`,
  );

  // A hook names no agent, so it joins any call with its counts.
  const byCounts = new Map<string | undefined, Reported<CompletionNote>[][]>();
  for (const reports of groups.values()) entry(byCounts, reports[0]!.counts, () => []).push(reports);
  for (const [key, hooks] of joinCompletions(
    counted.filter((note) => note.from.source === 'hook'),
    (note) => note.counts!,
  )) {
    const known = byCounts.get(hooks[0]!.counts)?.pop();
    if (known) known.push(...hooks);
    else groups.set(key, hooks);
  }

  // With `traces` off, a span has no counts. It joins the call that ended with it, or stands alone if spans are all there is.
  const byEnd = [...groups.values()].sort((a, b) => a[0]!.end - b[0]!.end);
  for (const note of completion) {
    if (note.counts) continue;
    const near = countWhile(byEnd, ([first]) => first!.end <= note.end + 1);
    const known = byEnd.slice(Math.max(0, near - 8), near).findLast((reports) => endedWith(reports, note));
    if (known) known.push(note);
    else if (!counted.length) groups.set(note.from.id, [note]);
  }

  const calls = [...groups].map(([key, reports]): Call => {
    reports.sort((a, b) => SOURCE_ORDER.indexOf(a.from.source) - SOURCE_ORDER.indexOf(b.from.source));
    const call = combine(reports);
    return { ...call, side: call.from.source === 'span' ? call.side : reports[0]!.side, key, reports };
  });
  return calls.sort((a, b) => a.end - b.end);
}

function endedWith(reports: readonly Reported<CompletionNote>[], span: CompletionNote): boolean {
  const { agent = span.agent, end } = reports[0]!;
  return agent === span.agent && end >= span.end - SAME_EVENT_MS && reports.every(({ from }) => from.source !== 'span');
}

/** Each failed attempt once: a span or a transcript adds only those that no better source has. */
export function failuresOf({ failure }: Notes): Reported<FailureNote>[] {
  let known: Reported<FailureNote>[] = [];
  for (const source of ['log', 'span', 'history']) {
    const seen = new Set<string>();
    const added = failure.filter(({ from, end, agent }) => {
      const id = `${agent} ${end}`;
      if (from.source !== source || (source === 'history' && seen.has(id))) return false;
      seen.add(id);
      const next = known[countWhile(known, (other) => other.end < end - SAME_EVENT_MS)];
      return !next || next.end > end + SAME_EVENT_MS;
    });
    known = known.concat(added).sort((a, b) => a.end - b.end);
  }
  return known;
}
