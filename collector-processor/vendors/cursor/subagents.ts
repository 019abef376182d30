// Ties each subagent's own conversation to the `subagentStart` that announced it.
import { countWhile, groupBy } from '../../record/collections';
import type { Fact } from '../adapter';
import type { CursorFact } from './facts';
import { placeOf, type Place } from './layout';

export type Event = Fact<CursorFact>;

export interface Launch {
  key: string;
  parent: string;
  id?: string;
  start: number;
  started?: Event;
  stopped?: Event;
}

/** A conversation's launch, or else all the launches that it could be. */
export interface Match {
  launches: Launch[];
  /** The transcript layout names its parent. */
  byLayout: boolean;
}

/** More subagents than Cursor runs at once. It bounds the work for each conversation. */
const MAX_CANDIDATES = 64;

/** Where a conversation's own transcript lies, if its events say. */
export function ownPlace(events: readonly Event[]): Place | undefined {
  const id = events[0]?.data.conversation;
  return events.map(({ data }) => placeOf(data.transcript)).find((place) => place?.conversation === id);
}

export function launchesIn(events: readonly Event[]): Launch[] {
  const own = events.filter(({ data }) => data.is === 'subagent-start' || data.is === 'subagent-stop');
  const byKey = groupBy(own, ({ data }) => `${data.conversation} ${data.id}`);
  const launches = [...byKey].map(([key, facts]): Launch => {
    const started = facts.find(({ data }) => data.is === 'subagent-start');
    const stopped = facts.findLast(({ data }) => data.is === 'subagent-stop');
    const start = started?.time ?? stopped!.time - (stopped!.data.duration ?? 0);
    return { key, parent: facts[0]!.data.conversation, id: facts[0]!.data.id, start, started, stopped };
  });
  return launches.sort((a, b) => a.start - b.start);
}

/** Those that pass, unless none does. */
function narrow(launches: Launch[], passes: (launch: Launch) => boolean): Launch[] {
  const passed = launches.filter(passes);
  return passed.length ? passed : launches;
}

function candidatesFor(
  events: readonly Event[],
  launches: readonly Launch[],
  isOver: (launch: Launch, time: number) => boolean,
): Launch[] {
  const [first, last] = [events[0]!, events.at(-1)!];
  const isOthers = (launch: Launch): boolean => launch.parent !== first.data.conversation;
  const begun = countWhile(launches, ({ start }) => start <= first.time);
  const recent = launches.slice(Math.max(0, begun - MAX_CANDIDATES), begun);
  let candidates = recent.filter((launch) => isOthers(launch) && !isOver(launch, first.time));
  // Arrival times say little, so with a single launch they are not held against it.
  if (!candidates.length && first.untimed && launches.length === 1) candidates = launches.filter(isOthers);
  candidates = narrow(candidates, (launch) => !isOver(launch, last.time));
  return narrow(candidates, ({ started }) => started?.data.model === first.data.model);
}

/** `conversations` are those that may be a subagent's, in order of their first events. */
export function matchConversations(
  conversations: ReadonlyMap<string, Event[]>,
  launches: readonly Launch[],
  isOver: (launch: Launch, time: number) => boolean,
): Map<string, Match> {
  const matches = new Map<string, Match>();
  const taken = new Set<Launch>();
  for (const launch of launches) {
    const named = placeOf(launch.stopped?.data.childTranscript)?.conversation;
    if (named === undefined || matches.has(named) || named === launch.parent) continue;
    matches.set(named, { launches: [launch], byLayout: true });
    taken.add(launch);
  }

  const byParent = groupBy(launches, ({ parent }) => parent);
  let open: Match[] = [];
  for (const [id, events] of conversations) {
    if (matches.has(id)) continue;
    const parent = ownPlace(events)?.parent;
    const match = {
      launches: candidatesFor(events, parent ? (byParent.get(parent) ?? []) : launches, isOver),
      byLayout: !!parent,
    };
    matches.set(id, match);
    open.push(match);
  }

  // A conversation with one candidate takes it, which may leave another with one.
  for (let round = 0, before = -1; round < MAX_CANDIDATES && taken.size > before; round++) {
    before = taken.size;
    open = open.filter((match) => {
      match.launches = match.launches.filter((launch) => !taken.has(launch));
      if (match.launches.length === 1) taken.add(match.launches[0]!);
      return match.launches.length > 1;
    });
  }
  return matches;
}
