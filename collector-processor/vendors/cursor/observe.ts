import type { Gap } from '../../../schema/turn';
import { groupBy } from '../../record/collections';
import type { AgentObservation, Observation } from '../observation';
import { launchingCall, toolCalls } from './calls';
import { subagentTranscript } from './layout';
import { launchesIn, matchConversations, ownPlace, type Event, type Launch, type Match } from './subagents';
import { turnAt, turnObservations, turnsOf, type Turn } from './turns';

const BY_ID = 'Cursor’s subagentStart event names the call that launched it.';
const BY_LAYOUT = 'Its transcript lies in the folder of the conversation that launched it.';
const BY_ORDER = 'Its events name no parent. They came while this subagent was running, and fit no other.';
const ambiguous = (count: number): string =>
  `Its events name no parent, and ${count} subagents ran in parallel. Which call launched it cannot be told.`;
const UNPLACED: Gap = {
  message:
    'Subagents of several turns ran in parallel, so the tool calls of one of them are shown as a session of their own.',
  affectsSums: true,
};

function isMain(events: readonly Event[]): boolean {
  const place = ownPlace(events);
  return place ? !place.parent : events.some(({ data }) => data.is === 'prompt' || data.is === 'stop');
}

const agentKey = (launch: Launch): string => `agent ${launch.key}`;

function launchedAgent({ key, start, started, stopped }: Launch): AgentObservation[] {
  const agent = {
    kind: 'agent',
    key: `agent ${key}`,
    rank: 0,
    launcher: key,
    start,
    usage: {},
    attribution: 'hooks',
    evidence: BY_ID,
  } as const;
  return [started, stopped].flatMap((from): AgentObservation[] => {
    if (!from) return [];
    const { name, model, input, result, description, outcome, reportedToolUses, childTranscript } = from.data;
    const end = from === stopped ? from.time : undefined;
    return [
      {
        ...agent,
        from,
        name,
        model,
        prompt: input,
        result,
        description,
        outcome,
        end,
        reportedToolUses,
        transcriptPath: childTranscript,
      },
    ];
  });
}

/** What all of a conversation's possible launches agree on is true of it. */
function unsureAgent(key: string, launches: readonly Launch[], last: Event): AgentObservation {
  const agreed = <Value>(read: (launch: Launch) => Value): Value | undefined =>
    new Set(launches.map(read)).size === 1 ? read(launches[0]!) : undefined;
  return {
    kind: 'agent',
    key,
    rank: 0,
    name: agreed(({ started, stopped }) => (started ?? stopped)?.data.name),
    outcome: agreed(({ stopped }) => stopped?.data.outcome),
    end: launches.every(({ stopped }) => stopped) ? last.time : undefined,
    attribution: launches.length ? 'inferred' : 'hooks',
    evidence: launches.length ? ambiguous(launches.length) : BY_LAYOUT,
  };
}

export function observe(facts: readonly Event[]): Observation[] {
  const conversations = groupBy(facts, ({ data }) => data.conversation);
  const turnsBy = new Map([...conversations].map(([id, events]) => [id, turnsOf(id, events)]));
  const transcriptOf = new Map(
    [...conversations].map(([id, events]) => [id, events.find(({ data }) => data.transcript)?.data.transcript]),
  );
  const turnOfCall = new Map<string, Turn>();
  for (const turn of [...turnsBy.values()].flat())
    for (const { data } of turn.events) turnOfCall.set(`${data.conversation} ${data.id}`, turn);
  const turnOf = (launch: Launch): Turn =>
    turnOfCall.get(launch.key) ?? turnAt(turnsBy.get(launch.parent)!, launch.start)!;

  const launches = launchesIn(facts);
  // One that never reports its end is over once its turn is cut short.
  const cutShort = new Map(
    facts
      .filter(({ data }) => data.is === 'stop' && data.outcome !== 'ok')
      .map(({ data, time }) => [`${data.conversation} ${data.generation}`, time]),
  );
  const isOver = (launch: Launch, time: number): boolean =>
    time > (launch.stopped?.time ?? cutShort.get(turnOf(launch).key) ?? Infinity);
  const others = new Map([...conversations].filter(([, events]) => !isMain(events)));
  const matches = matchConversations(others, launches, isOver);

  const observations: Observation[] = [];
  const add = (some: readonly Observation[]): void => some.forEach((observation) => observations.push(observation));
  const agentOf = new Map<string, string>();
  const doubted = new Set<Launch>();
  const unsure: [AgentObservation, string, Turn][] = [];

  function placeSubagent(id: string, events: Event[], { launches: possible, byLayout }: Match): void {
    const [launch] = possible;
    const parent = launch?.parent ?? ownPlace(events)?.parent ?? '';
    if (!parent) return;
    const unseen = { key: `${parent} ${id}`, start: events[0]!.time, events: [] };
    const turn = launch ? turnOf(launch) : (turnAt(turnsBy.get(parent) ?? [], unseen.start) ?? unseen);
    if (turn === unseen) add(turnObservations(unseen, parent, undefined));
    if (possible.some((other) => turnOf(other) !== turn)) {
      return add(possible.map((other) => ({ kind: 'turn', key: turnOf(other).key, rank: 0, gaps: [UNPLACED] })));
    }
    const main = transcriptOf.get(parent);
    const own = {
      nativeId: id,
      transcriptPath: ownPlace(events) ? transcriptOf.get(id) : main && subagentTranscript(main, id),
    };
    const key = launch && possible.length === 1 ? agentKey(launch) : `agent ${id}`;
    agentOf.set(id, key);
    if (possible.length === 1) {
      add([
        {
          kind: 'agent',
          key,
          rank: 1,
          ...own,
          attribution: byLayout ? 'hooks' : 'inferred',
          evidence: byLayout ? BY_LAYOUT : BY_ORDER,
        },
      ]);
    } else {
      for (const other of possible) doubted.add(other);
      unsure.push([{ ...unsureAgent(key, possible, events.at(-1)!), ...own }, parent, turn]);
    }
  }
  for (const [id, events] of others) placeSubagent(id, events, matches.get(id)!);

  for (const [agent, parent, turn] of unsure) add([{ ...agent, parent: agentOf.get(parent) ?? turn.key }]);
  for (const launch of launches) {
    add(launchingCall(launch, agentOf.get(launch.parent) ?? turnOf(launch).key));
    if (!doubted.has(launch)) add(launchedAgent(launch));
  }
  for (const [id, events] of conversations) {
    const agent = agentOf.get(id);
    if (agent)
      add([
        ...toolCalls(events, agent),
        {
          kind: 'agent',
          key: agent,
          rank: -1,
          result: events.findLast(({ data }) => data.is === 'reply')?.data.result,
        },
      ]);
    else
      for (const turn of turnsBy.get(id)!)
        add([...turnObservations(turn, id, transcriptOf.get(id)), ...toolCalls(turn.events, turn.key)]);
  }
  return observations;
}
