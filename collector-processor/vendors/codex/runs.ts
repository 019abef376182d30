import type { Source } from '../../../schema/turn';
import { countWhile, entry, groupBy } from '../../record/collections';
import type { Origin } from '../observation';
import { byStart, combine, latestAt, type Reported } from '../reports';
import { timeInId } from './formats';
import type { Notes, Place, RunNote, ThreadTraits } from './notes';

/** One turn of one thread. */
export interface Run {
  key: string;
  thread: string;
  start: number;
  /** The time of the last record that names its turn. */
  lastSeen: number;
  notes: Reported<RunNote>[];
}

/** A turn's id is made this long, at most, before its start is reported. */
const MAX_START_LAG_MS = 10_000;
const MAX_RUN_MS = 24 * 3_600_000;
const SOURCE_ORDER: Source[] = ['span', 'history', 'hook', 'log'];

/** All that is said of a run, the most exact source first. */
export function saidOf(run: Run): Partial<RunNote> {
  return combine(
    run.notes.toSorted((a, b) => SOURCE_ORDER.indexOf(a.from.source) - SOURCE_ORDER.indexOf(b.from.source)),
  );
}

function endOf(run: Run): number | undefined {
  return run.notes.findLast((note) => note.end !== undefined)?.end;
}

/** Finds the runs of each thread, and the run of any note: by its turn id, or else by its thread and time. */
export class Runs {
  readonly byThread = new Map<string, Run[]>();
  private readonly byTurn = new Map<string | undefined, Run>();
  private readonly traits = new Map<string | undefined, ThreadTraits>();

  constructor(notes: Notes) {
    const sightings = [...notes.tool, ...notes.usage, ...notes.compaction, ...notes.sampling];
    const named = groupBy<
      Reported<Place & Partial<Pick<RunNote, 'tentative' | 'start' | 'end'>> & { is: string }>,
      string | undefined
    >(
      [...notes.run, ...sightings].filter((note) => note.turn),
      (note) => note.turn,
    );
    const followUps: Run[] = [];
    const someAreTimed = notes.run.some((note) => !note.from.untimed);
    for (const [key = '', all] of named) {
      const thread = all.find((note) => note.thread)?.thread;
      if (!thread) continue;
      const own = all.filter((note): note is Reported<RunNote> => note.is === 'run');
      const start = all.reduce((first, note) => Math.min(first, note.start ?? note.from.time), Infinity);
      const lastSeen = all.reduce((last, note) => Math.max(last, note.end ?? note.from.time), start);
      const run = { key, thread, start, lastSeen, notes: own };
      // Hooks with no time may have been sent long after the rest.
      if (someAreTimed && all.every((note) => note.from.untimed)) run.start = timeInId(key) ?? start;
      if (all.some((note) => !note.tentative)) this.add(run);
      else if (own.some((note) => note.from.source === 'log')) followUps.push(run);
    }
    for (const runs of this.byThread.values()) backdate(runs.sort(byStart));
    this.addUnnamed(notes.run, followUps);

    const ofThreads = [
      ...notes.thread,
      ...notes.run.map((note) => ({ ...note, thread: this.of(note)?.thread ?? note.thread })),
    ];
    for (const [thread, all] of groupBy(ofThreads, (note) => note.thread)) {
      const role = (['subagent', 'hidden', 'main'] as const).find((known) => all.some((note) => note.role === known));
      this.traits.set(thread, { ...combine<ThreadTraits>(all), role });
    }
  }

  get all(): Run[] {
    return [...this.byThread.values()].flat();
  }

  traitsOf(thread: string | undefined): ThreadTraits {
    return this.traits.get(thread) ?? {};
  }

  at(thread: string | undefined, time: number): Run | undefined {
    return latestAt(this.byThread.get(thread ?? '') ?? [], time);
  }

  withTurn(turn: string | undefined): Run | undefined {
    return this.byTurn.get(turn);
  }

  of(note: Reported<Place>): Run | undefined {
    return this.byTurn.get(note.turn) ?? this.at(note.thread, note.from.time);
  }

  /** For a call: if its thread has no run yet, the start of one was lost. */
  ownerOf(note: Place & { from: Origin; start?: number }): Run | undefined {
    const { thread, from, start = from.time } = note;
    const known = this.of(note) ?? this.byThread.get(thread ?? '')?.find((run) => run.key === `${thread} start`);
    if (known || !thread) return known;
    return this.insert({ key: `${thread} start`, thread, start, lastSeen: start, notes: [] });
  }

  private add(run: Run): void {
    this.byTurn.set(run.key, run);
    entry(this.byThread, run.thread, () => []).push(run);
  }

  private insert(run: Run): Run {
    const runs = entry(this.byThread, run.thread, () => []);
    this.byTurn.set(run.key, run);
    runs.splice(
      countWhile(runs, (other) => other.start <= run.start),
      0,
      run,
    );
    return run;
  }

  /** A prompt or a follow-up that no other record ties to a turn begins one, unless it came while one was running. */
  private addUnnamed(notes: Notes['run'], followUps: Run[]): void {
    const waiting = new Map(followUps.map((run) => [run.notes[0], run]));
    for (const note of notes) {
      const { thread, from } = note;
      const current = this.at(thread, from.time);
      const followUp = waiting.get(note);
      if (followUp && (!current || (endOf(current) ?? Infinity) <= from.time)) this.insert(followUp);
      if (note.turn || !thread) continue;
      if (note.prompted || note.start !== undefined ? current && continues(current, note) : current) {
        current?.notes.push(note);
      } else if (note.end === undefined) {
        const start = from.time;
        this.insert({ key: `${thread} ${Math.round(start)}`, thread, start, lastSeen: start, notes: [note] });
      }
    }
  }
}

function continues(run: Run, { from, prompted }: Reported<RunNote>): boolean {
  if (from.time <= run.lastSeen) return true;
  if (endOf(run) !== undefined) return false;
  return !run.notes.some((note) => note.prompted === prompted && note.from.source === from.source);
}

/** The time in a turn's id is before all its logs, which the first record that names it may not be. */
function backdate(runs: readonly Run[]): void {
  runs.forEach((run, i) => {
    const made = timeInId(run.key) ?? Infinity;
    const lag = run.notes.some((note) => note.start !== undefined) ? MAX_START_LAG_MS : MAX_RUN_MS;
    if (made < run.start && made >= run.start - lag)
      run.start = Math.min(run.start, Math.max(made, runs[i - 1]?.lastSeen ?? 0));
  });
}
