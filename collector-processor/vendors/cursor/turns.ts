import { countWhile, entry } from '../../record/collections';
import type { TurnObservation } from '../observation';
import { catalogueName } from './model-name';
import type { Event } from './subagents';

export interface Turn {
  key: string;
  start: number;
  events: Event[];
  /** When it was aborted or failed, which also ends subagents that never report their end. */
  cutShort?: number;
}

export function turnAt(turns: readonly Turn[], time: number): Turn | undefined {
  return turns[countWhile(turns, ({ start }) => start <= time) - 1] ?? turns[0];
}

/** One for each generation, in order. A conversation of which only subagents' events came has one all the same. */
export function turnsOf(conversation: string, events: readonly Event[]): Turn[] {
  const turns = new Map<string, Turn>();
  let current: string | undefined;
  for (const event of events) {
    if (event.data.is.startsWith('subagent')) continue;
    const key = (current = event.data.generation ?? (event.data.is === 'prompt' ? event.id : (current ?? event.id)));
    const turn = entry(turns, key, (): Turn => ({ key: `${conversation} ${key}`, start: event.time, events: [] }));
    turn.events.push(event);
    if (event.data.is === 'stop' && event.data.outcome !== 'ok') turn.cutShort = event.time;
  }
  return turns.size
    ? [...turns.values()]
    : [{ key: `${conversation} ${events[0]!.id}`, start: events[0]!.time, events: [] }];
}

/** The same tokens come with the reply and with `stop`. The highest rank gives them, and so they count once. */
export function turnObservations(
  { key, events }: Turn,
  session: string,
  transcriptPath: string | undefined,
): TurnObservation[] {
  const turn = { kind: 'turn', key, session, transcriptPath, attribution: 'hooks' } as const;
  const own = events.filter(({ data }) => data.is === 'prompt' || data.is === 'reply' || data.is === 'stop');
  const observations = own.reverse().map((from): TurnObservation => {
    const { is, generation, input, result, usage, outcome, version, user, model } = from.data;
    const fields = { ...turn, from, nativeId: generation, version, user, model, pricedAs: catalogueName(model), usage };
    if (is === 'prompt') return { ...fields, rank: 0, start: from.time, prompt: input };
    if (is === 'stop') return { ...fields, rank: 2, end: from.time, outcome };
    return { ...fields, rank: 1, result, ...(usage && { end: from.time, outcome: 'ok' }) };
  });
  // Empty usage says that the model calls are unknown, not that there were none.
  return [...observations, { ...turn, rank: 0, usage: {}, model: events.find(({ data }) => data.model)?.data.model }];
}
