import { entry } from '../../record/collections';
import type { TextRef } from '../../record/text';
import type { Fact } from '../adapter';
import type { GenAiFact } from './facts';

/** A span that means something, with the plain spans between it and its relatives left out. */
export interface Step {
  fact: Fact<GenAiFact>;
  data: GenAiFact;
  id: string;
  children: Step[];
  /** On a step with none above it: the id of its ancestor that has not arrived, if there is one. */
  missing?: string;
  /** The spans, this one and plain ones below it, that have log lines. */
  logScopes: string[];
}

function latestSpans(facts: readonly Fact<GenAiFact>[]): Map<string | undefined, Fact<GenAiFact>> {
  const spans = new Map<string | undefined, Fact<GenAiFact>>();
  for (const fact of facts) {
    const { span, end = 0 } = fact.data;
    if (span !== undefined && end >= (spans.get(span)?.data.end ?? 0)) spans.set(span, fact);
  }
  return spans;
}

function loggedTexts(facts: readonly Fact<GenAiFact>[]): Map<string, { input?: TextRef; result?: TextRef }> {
  const logged = new Map<string, { input?: TextRef; result?: TextRef }>();
  for (const { data } of facts) {
    if (data.loggedIn === undefined) continue;
    const known = logged.get(data.loggedIn);
    logged.set(data.loggedIn, { input: data.input ?? known?.input, result: data.result ?? known?.result });
  }
  return logged;
}

/** The topmost steps of a trace, earliest first. A cycle of parents is cut at its earliest span. */
export function topSteps(facts: readonly Fact<GenAiFact>[]): Step[] {
  const spans = latestSpans(facts);
  const logged = loggedTexts(facts);
  const childrenOf = new Map<string | undefined, Fact<GenAiFact>[]>();
  for (const fact of spans.values()) entry(childrenOf, fact.data.parent, (): Fact<GenAiFact>[] => []).push(fact);

  const tops: Step[] = [];
  const seen = new Set<Fact>();
  function descend(root: Fact<GenAiFact>): void {
    const queue: [Fact<GenAiFact>, Step | undefined][] = [[root, undefined]];
    for (const [fact, above] of queue) {
      if (seen.has(fact)) continue;
      seen.add(fact);
      const id = fact.data.span!;
      const texts = logged.get(id);
      let step = above;
      if (fact.data.kind) {
        const { input = texts?.input, result = texts?.result } = fact.data;
        const data = texts ? { ...fact.data, input, result } : fact.data;
        step = { fact, data, id, children: [], logScopes: [], missing: above ? undefined : root.data.parent };
        (above?.children ?? tops).push(step);
      }
      if (texts) step?.logScopes.push(id);
      for (const child of childrenOf.get(id) ?? []) queue.push([child, step]);
    }
  }
  for (const fact of spans.values()) if (!spans.has(fact.data.parent)) descend(fact);
  for (const fact of spans.values()) descend(fact);
  return tops.sort((a, b) => a.fact.time - b.fact.time || (b.data.end ?? 0) - (a.data.end ?? 0));
}
