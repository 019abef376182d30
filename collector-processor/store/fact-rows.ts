import type { Fact } from '../vendors/adapter';

/** A fact as it is stored under its key. It travels like this too: JSON passes between threads faster than objects. */
export interface PackedFact {
  id: string;
  json: string;
}

export function packFact({ id, source, time, untimed, context, data }: Omit<Fact, 'key'>): PackedFact {
  return { id, json: JSON.stringify({ source, time, untimed, context, data }) };
}

export function unpackFact(key: string, { id, json }: PackedFact): Fact {
  const { source, time, untimed, context, data } = JSON.parse(json) as Fact;
  return { id, key, source, time, untimed, context, data };
}
