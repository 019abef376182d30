import { groupBy } from '../../record/collections';
import type { Fact } from '../adapter';
import type { Observation } from '../observation';
import { notesByKind } from '../reports';
import { failuresOf, modelCallsOf } from './model-calls';
import { NOTE_KINDS, type Note } from './notes';
import { observeTurn } from './observe-turn';
import { followSpans, subagentsOf } from './subagents';
import { Turns, type Turn } from './turns';

/** All facts are one session's, because no record links two. */
export function observe(facts: readonly Fact<Note[]>[]): Observation[] {
  const notes = notesByKind(facts, NOTE_KINDS);
  followSpans(notes);
  const [calls, failures, agents] = [modelCallsOf(notes), failuresOf(notes), subagentsOf(notes)];

  const timeOf = (note: { start?: number; end?: number; from: { time: number } }): number =>
    note.start ?? note.end ?? note.from.time;
  const work = [...calls, ...failures].filter((note) => !note.side).map((note) => note.end);
  const firstWork = [...work, ...notes.tool.map(timeOf), ...agents.map((agent) => agent.start)].reduce(
    (a, b) => Math.min(a, b),
    Infinity,
  );
  const turns = new Turns(notes, firstWork < Infinity ? firstWork : undefined);

  // A subagent's work counts toward the turn that launched it.
  const turnOfAgent = new Map(agents.map((agent) => [agent.key as string | undefined, turns.at(agent.start)]));
  const byTurn = <Item extends { agent?: string; side?: string }>(
    items: Item[],
    time: (item: Item) => number,
  ): Map<Turn | undefined, Item[]> =>
    groupBy(items, (item) => turnOfAgent.get(item.agent) ?? turns.at(time(item), item.side));
  const callsOf = byTurn(calls, (call) => call.end);
  const failuresIn = byTurn(failures, (failure) => failure.end);
  const toolsOf = byTurn(notes.tool, timeOf);
  const agentsOf = groupBy(agents, (agent) => turnOfAgent.get(agent.key));
  const stopsOf = groupBy(notes.stop, (stop) => turns.at(stop.end, 'stop'));
  const transcriptPath = notes.start.find((note) => note.transcriptPath)?.transcriptPath;

  return turns.all.flatMap((turn, i) =>
    observeTurn({
      ...turn,
      session: sessionOf(facts[0]!),
      transcriptPath,
      isLast: i === turns.all.length - 1,
      calls: callsOf.get(turn) ?? [],
      failures: failuresIn.get(turn) ?? [],
      tools: toolsOf.get(turn) ?? [],
      agents: agentsOf.get(turn) ?? [],
      stops: stopsOf.get(turn) ?? [],
    }),
  );
}

/** A stored key is the session's id after the adapter's. */
function sessionOf({ key }: Fact): string {
  return key.slice(key.indexOf(':') + 1);
}
