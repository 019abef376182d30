import type { Gap } from '../../../schema/turn';
import { groupBy } from '../../record/collections';
import type { AgentObservation, Observation } from '../observation';
import { conversingAgent, launchedAgent } from './agents';
import { launchingCall, toolCalls } from './calls';
import { launchesIn, matchConversations, ownPlace, type Event, type Launch } from './subagents';
import { turnAt, turnObservations, turnsOf, type Turn } from './turns';

const UNPLACED: Gap = {
  message:
    'Subagents of several turns ran in parallel, so the tool calls of one of them are shown as a session of their own.',
  affectsSums: true,
};

function isMain(events: readonly Event[]): boolean {
  const place = ownPlace(events);
  return place ? !place.parent : events.some(({ data }) => data.is === 'prompt' || data.is === 'stop');
}

/** A subagent's events name no turn. It is that of the launching call, if a hook reported it, or else the one then running. */
function turnsOfLaunches(launches: readonly Launch[], turnsBy: ReadonlyMap<string, Turn[]>): Map<Launch, Turn> {
  const byCall = new Map<string, Turn>();
  for (const turn of [...turnsBy.values()].flat()) {
    for (const { data } of turn.events) byCall.set(`${data.conversation} ${data.id}`, turn);
  }
  return new Map(
    launches.map((launch) => [launch, byCall.get(launch.key) ?? turnAt(turnsBy.get(launch.parent)!, launch.start)!]),
  );
}

export function observe(facts: readonly Event[]): Observation[] {
  const conversations = groupBy(facts, ({ data }) => data.conversation);
  const turnsBy = new Map([...conversations].map(([id, events]) => [id, turnsOf(id, events)]));
  const transcripts = new Map(
    facts.filter(({ data }) => data.transcript).map(({ data }) => [data.conversation, data.transcript]),
  );
  const launches = launchesIn(facts);
  const turnOf = turnsOfLaunches(launches, turnsBy);
  const others = new Map([...conversations].filter(([, events]) => !isMain(events)));
  const matches = matchConversations(
    others,
    launches,
    (launch, time) => time > (launch.stopped?.time ?? turnOf.get(launch)!.cutShort ?? Infinity),
  );

  const found: Observation[][] = [];
  const agents = new Map<string, { agent: AgentObservation; parent: string; turn: Turn }>();
  const doubted = new Set<Launch>();
  for (const [id, events] of others) {
    const match = matches.get(id)!;
    const parent = match.launches[0]?.parent ?? ownPlace(events)?.parent;
    const possible = [...new Set(match.launches.map((launch) => turnOf.get(launch)!))];
    if (possible.length > 1) found.push(possible.map(({ key }) => ({ kind: 'turn', key, rank: 0, gaps: [UNPLACED] })));
    if (possible.length > 1 || parent === undefined) continue;

    const unseen = { key: `${parent} ${id}`, start: events[0]!.time, events: [] };
    const turn = possible[0] ?? turnAt(turnsBy.get(parent) ?? [], unseen.start) ?? unseen;
    if (turn === unseen) found.push(turnObservations(unseen, parent, undefined));
    agents.set(id, { agent: conversingAgent(events, match, transcripts.get(parent)), parent, turn });
    if (match.launches.length > 1) for (const launch of match.launches) doubted.add(launch);
  }

  const runOf = (conversation: string, turn: Turn): string => agents.get(conversation)?.agent.key ?? turn.key;
  for (const [id, { agent, parent, turn }] of agents) {
    found.push([{ ...agent, parent: runOf(parent, turn) }], toolCalls(others.get(id)!, agent.key));
  }
  for (const launch of launches) {
    found.push(
      launchingCall(launch, runOf(launch.parent, turnOf.get(launch)!)),
      doubted.has(launch) ? [] : launchedAgent(launch),
    );
  }
  for (const [id, turns] of turnsBy) {
    if (agents.has(id)) continue;
    for (const turn of turns)
      found.push(turnObservations(turn, id, transcripts.get(id)), toolCalls(turn.events, turn.key));
  }
  return found.flat();
}
