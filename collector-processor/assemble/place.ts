import { groupBy } from '../record/collections';
import type { AgentObservation, ToolObservation, TurnObservation } from '../vendors/observation';
import type { Merged, MergedCall, MergedRun, Things } from './merge';

export interface PlacedRun {
  run: MergedRun;
  parent?: PlacedRun;
  /** A call of `parent`. */
  launcher?: Merged<ToolObservation>;
  calls: MergedCall[];
}

export interface PlacedTurn {
  turn: Merged<TurnObservation>;
  session: string;
  /** The main agent first, and each parent before its children. */
  runs: PlacedRun[];
}

type Agent = Merged<AgentObservation>;

/** Hangs every agent and call under a turn. No link that adapters give can make a cycle or a second root. */
export function place({ turns, agents, llms, tools }: Things): PlacedTurn[] {
  const exists = (key: string | undefined): boolean => key !== undefined && (turns.has(key) || agents.has(key));
  const launcherOf = (agent: Agent): Merged<ToolObservation> | undefined =>
    agent.role === 'system' || agent.launcher === undefined ? undefined : tools.get(agent.launcher);
  const parentKeyOf = (agent: Agent): string | undefined =>
    [launcherOf(agent)?.owner, agent.parent, agent.turn].find(exists);

  const callsOf = groupBy([...llms.values(), ...tools.values()], (call) => call.owner);
  const childrenOf = groupBy(agents.values(), parentKeyOf);
  const placed = new Set<string>();

  /** Adds a run and all below it, breadth first. */
  function grow(runs: PlacedRun[], top: MergedRun, parent?: PlacedRun): void {
    placed.add(top.key);
    for (let i = runs.push({ run: top, parent, calls: callsOf.get(top.key) ?? [] }) - 1; i < runs.length; i++) {
      const above = runs[i]!;
      for (const run of childrenOf.get(above.run.key) ?? []) {
        if (placed.has(run.key)) continue;
        placed.add(run.key);
        const launcher = launcherOf(run);
        const calls = callsOf.get(run.key) ?? [];
        runs.push({ run, parent: above, launcher: launcher?.owner === above.run.key ? launcher : undefined, calls });
      }
    }
  }

  const placedTurns = new Map<string | undefined, PlacedTurn>();
  for (const turn of turns.values()) {
    if (turn.session === undefined) continue;
    const runs: PlacedRun[] = [];
    grow(runs, turn);
    placedTurns.set(turn.key, { turn, session: turn.session, runs });
  }

  // What is left is in a cycle, or under an agent that leads nowhere. The topmost one that names a turn goes there.
  const climbed = new Set<string>();
  for (const agent of agents.values()) {
    let top: Agent | undefined;
    let step: Agent | undefined = agent;
    for (; step && !placed.has(step.key) && !climbed.has(step.key); step = agents.get(parentKeyOf(step) ?? '')) {
      climbed.add(step.key);
      if (placedTurns.has(step.turn)) top = step;
    }
    const runs = placedTurns.get(top?.turn)?.runs;
    if (top && runs) grow(runs, top, runs[0]);
  }

  return [...placedTurns.values()].filter(
    ({ turn, runs }) => !turn.onlyIfActive || runs.some((run) => run.calls.length),
  );
}
