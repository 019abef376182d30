import type { ScopedVars } from '@grafana/data';
import { getTemplateSrv } from '@grafana/runtime';
import { ANY, type Query } from './query';

/** Values can hold commas and braces, so Grafana's own list formats would be ambiguous. */
const SEPARATOR = '\0';

function valuesOf(text: string, scopedVars: ScopedVars): string[] {
  const joined = getTemplateSrv().replace(text, scopedVars, (value: unknown) => [value].flat().join(SEPARATOR));
  return joined.split(SEPARATOR).filter(Boolean);
}

/** The query with its variables replaced, and without the filters that match everything. */
export function interpolate(query: Query, scopedVars: ScopedVars): Query {
  const first = (text: string | undefined): string | undefined => valuesOf(text ?? '', scopedVars)[0]?.trim();
  const filters = Object.entries(query.filters ?? {})
    .map(([dimension, texts]) => [dimension, texts.flatMap((text) => valuesOf(text, scopedVars))] as const)
    .filter(([, values]) => values.length && !values.includes(ANY));
  return {
    ...query,
    filters: Object.fromEntries(filters),
    search: first(query.search),
    turnId: first(query.turnId),
    agentId: first(query.agentId),
  };
}
