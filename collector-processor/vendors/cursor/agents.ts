import type { AgentObservation } from '../observation';
import { subagentTranscript } from './layout';
import { ownPlace, type Event, type Launch, type Match } from './subagents';

const BY_ID = 'Cursor’s subagentStart event names the call that launched it.';
const BY_LAYOUT = 'Its transcript lies in the folder of the conversation that launched it.';
const BY_ORDER = 'Its events name no parent. They came while this subagent was running, and fit no other.';

export const agentKey = (launch: Launch): string => `agent ${launch.key}`;

/** A subagent as its parent's events tell of it. */
export function launchedAgent(launch: Launch): AgentObservation[] {
  const { start, started, stopped } = launch;
  const agent = { kind: 'agent', key: agentKey(launch), rank: 0, launcher: launch.key, start, usage: {} } as const;
  return [started, stopped].flatMap((from): AgentObservation[] => {
    if (!from) return [];
    const { name, model, input: prompt, result, description, outcome, reportedToolUses, childTranscript } = from.data;
    const fields = {
      name,
      model,
      prompt,
      result,
      description,
      outcome,
      reportedToolUses,
      transcriptPath: childTranscript,
    };
    return [
      {
        ...agent,
        ...fields,
        from,
        end: from === stopped ? from.time : undefined,
        attribution: 'hooks',
        evidence: BY_ID,
      },
    ];
  });
}

/** A subagent as its own conversation tells of it. With several possible launches, it has only what they agree on. */
export function conversingAgent(
  events: readonly Event[],
  { launches, byLayout }: Match,
  parentTranscript?: string,
): AgentObservation {
  const { conversation } = events[0]!.data;
  const reply = events.findLast(({ data }) => data.is === 'reply');
  const stated = ownPlace(events) && events.find(({ data }) => data.transcript)?.data.transcript;
  const transcriptPath = stated ?? (parentTranscript && subagentTranscript(parentTranscript, conversation));
  const own = {
    kind: 'agent',
    rank: 1,
    nativeId: conversation,
    transcriptPath,
    from: reply,
    result: reply?.data.result,
  } as const;
  const link = byLayout
    ? ({ attribution: 'hooks', evidence: BY_LAYOUT } as const)
    : ({ attribution: 'inferred', evidence: BY_ORDER } as const);
  if (launches.length === 1) return { ...own, ...link, key: agentKey(launches[0]!) };
  if (launches.length === 0) return { ...own, ...link, key: `agent ${conversation}` };

  const agreed = <Value>(read: (launch: Launch) => Value): Value | undefined =>
    new Set(launches.map(read)).size === 1 ? read(launches[0]!) : undefined;
  return {
    ...own,
    key: `agent ${conversation}`,
    name: agreed(({ started, stopped }) => (started ?? stopped)?.data.name),
    outcome: agreed(({ stopped }) => stopped?.data.outcome),
    end: launches.every(({ stopped }) => stopped) ? events.at(-1)!.time : undefined,
    attribution: 'inferred',
    evidence: `Its events name no call, and ${launches.length} subagents ran in parallel. Which call launched it cannot be told.`,
  };
}
