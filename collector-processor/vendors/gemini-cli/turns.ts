import { countWhile, groupBy } from '../../record/collections';
import { byStart, latestAt, type Reported } from '../reports';
import { MAIN, type Notes, type StartNote } from './notes';

export interface Turn {
  key: string;
  start: number;
  starts: Reported<StartNote>[];
}

/** The first source to arrive gives the key, so that a running turn keeps its id. */
const KEY_ORDER = ['hook', 'log', 'span', 'history'];

/** A session's turns. Headless runs have no root span and repeat one prompt id, so only time divides them. */
export class Turns {
  readonly all: Turn[] = [];
  private readonly prompted: Turn[];

  /** `firstWork` is when an agent first did anything. Work before any prompt is a turn whose start was lost. */
  constructor(notes: Notes, firstWork: number | undefined) {
    const replies = notes.completion.filter((note) => note.agent === MAIN && !note.side).map((note) => note.end);
    replies.sort((a, b) => a - b);
    const repliesBy = (time: number): number => countWhile(replies, (end) => end <= time);

    for (const note of startsOf(notes).sort(byStart)) {
      const last = this.all.at(-1);
      if (
        last &&
        repliesBy(last.start) === repliesBy(note.start) &&
        last.starts.every((other) => canShareTurn(note, other))
      ) {
        last.starts.push(note);
      } else {
        this.all.push({ key: '', start: note.start, starts: [note] });
      }
    }
    if (firstWork !== undefined && firstWork < (this.all[0]?.start ?? Infinity))
      this.all.unshift({ key: '', start: firstWork, starts: [] });
    for (const turn of this.all) {
      turn.starts.sort((a, b) => KEY_ORDER.indexOf(a.from.source) - KEY_ORDER.indexOf(b.from.source));
      turn.key = turn.starts[0] ? `turn ${Math.round(turn.starts[0].start)}` : 'turn';
    }
    this.prompted = this.all.filter((turn) => !turn.starts.some(isCommand));
  }

  /** An agent's work goes on in its own turn, even if a command is typed meanwhile. */
  at(time: number, side?: string): Turn | undefined {
    return latestAt(side ? this.all : this.prompted, time) ?? this.all[0];
  }
}

function isCommand(note: Reported<StartNote>): boolean {
  return note.tentative === true && note.from.source === 'log';
}

/** Each source reports a turn's start once. */
function canShareTurn(a: Reported<StartNote>, b: Reported<StartNote>): boolean {
  if (a.id !== undefined && a.id === b.id) return true;
  if (a.from.source === b.from.source) return false;
  return isCommand(a) || isCommand(b) ? a.trace === b.trace : true;
}

function startsOf({ start, completion, failure }: Notes): Reported<StartNote>[] {
  const requests = [...completion, ...failure];
  const activeTraces = new Set(requests.map((note) => note.trace));
  const starts = start.filter((note) => note.from.source !== 'span' || activeTraces.has(note.trace));
  if (start.some((note) => note.from.source === 'log' || note.from.source === 'span')) return starts;
  // With spans alone, each headless process is a turn.
  const processes = groupBy(
    requests.filter((note) => note.process).sort((a, b) => a.start! - b.start!),
    (note) => note.process,
  );
  return starts.concat(
    [...processes.values()].map(([first]) => ({
      is: 'start',
      start: first!.start!,
      tentative: true,
      from: first!.from,
    })),
  );
}
