import type {
  AgentObservation,
  LlmObservation,
  Observation,
  Origin,
  ToolObservation,
  TurnObservation,
} from '../vendors/observation';

export type Merged<O extends Observation> = O & { origins: Origin[] };
export type MergedRun = Merged<TurnObservation> | Merged<AgentObservation>;
export type MergedCall = Merged<LlmObservation> | Merged<ToolObservation>;

export interface Things {
  turns: Map<string, Merged<TurnObservation>>;
  agents: Map<string, Merged<AgentObservation>>;
  llms: Map<string, Merged<LlmObservation>>;
  tools: Map<string, Merged<ToolObservation>>;
}

/** One thing for each kind and key. Each field comes from the highest rank that sets it; lists are joined. */
export function merge(observations: readonly Observation[]): Things {
  const things: Things = { turns: new Map(), agents: new Map(), llms: new Map(), tools: new Map() };
  const byKind = { turn: things.turns, agent: things.agents, llm: things.llms, tool: things.tools };
  for (const observation of observations.toSorted((a, b) => b.rank - a.rank)) {
    const known = byKind[observation.kind] as Map<string, Merged<Observation>>;
    let thing = known.get(observation.key);
    if (!thing) known.set(observation.key, (thing = { origins: [] } as unknown as Merged<Observation>));
    if (observation.from && thing.origins.at(-1) !== observation.from) thing.origins.push(observation.from);
    fill(thing as unknown as Fields, observation as unknown as Fields);
  }
  return things;
}

/** Damaged input can give any number. OTLP's own times end in the year 2554. */
const isTime = (millis: number): boolean => millis >= 0 && millis <= 2 ** 64 / 1e6;

type Fields = Record<string, unknown>;

function fill(target: Fields, source: Fields): void {
  for (const field in source) {
    const value = source[field];
    if (value === undefined || ((field === 'start' || field === 'end') && !isTime(value as number))) continue;
    if (Array.isArray(value)) ((target[field] ??= []) as unknown[]).push(...value);
    else target[field] ??= value;
  }
}
