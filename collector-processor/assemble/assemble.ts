import type { Gap, Turn } from '../../schema/turn';
import { isFeedback, latestFeedback } from '../evaluate/feedback';
import { groupBy, sortedUnique } from '../record/collections';
import type { TextRef } from '../record/text';
import type { Adapter, Fact } from '../vendors/adapter';
import type { Origin } from '../vendors/observation';
import { idsFor } from './ids';
import { merge } from './merge';
import { place } from './place';
import { CONTEXT_FIELDS, summarise } from './summary';
import { buildTree, type Row } from './tree';

/** The log lines of one scope, from one time up to another, are this agent's. Null is an open end. */
export interface LogClaim {
  scope: string;
  agentId: string;
  from: number | null;
  to: number | null;
}

export interface AssembledTurn {
  turn: Turn<TextRef>;
  rows: Row[];
  /** The keys that its records and texts are stored under. */
  keys: string[];
  logClaims: LogClaim[];
}

/** A pure function of a set of facts: the order in which they come cannot change the result. `gaps` are added to each turn. */
export function assemble(adapter: Adapter, facts: Iterable<Fact>, gaps: readonly Gap[] = []): AssembledTurn[] {
  const ordered = [...facts].sort((a, b) => a.time - b.time || (a.id < b.id ? -1 : 1));
  const feedback = latestFeedback(ordered.filter(isFeedback));
  const observations = adapter.observe(ordered.filter((fact) => !isFeedback(fact)));
  const agentsByKey = new Map<string | undefined, NonNullable<Turn['wokenBy']>>();
  const wakers: (string | undefined)[] = [];

  const turns = place(merge(observations)).map((placed): AssembledTurn => {
    placed.turn.gaps = [...(placed.turn.gaps ?? []), ...gaps];
    const vendor = placed.turn.vendor ?? adapter.id;
    const ids = idsFor(vendor, placed.session);
    const turnId = ids.turn(placed.turn.key);
    const tree = buildTree(placed.runs, vendor, ids);
    for (const agent of tree.agents) agent.feedback = feedback.get(agent.id);
    const origins = new Set<Origin>();
    for (const row of tree.rows) for (const origin of row.origins) origins.add(origin);

    const logClaims = placed.runs.flatMap(({ run }, i) => {
      const { id: agentId, name, start } = tree.agents[i]!;
      agentsByKey.set(run.key, { turnId, agentId, name });
      return sortedUnique(run.logScopes ?? []).map((scope) => ({ scope, agentId, from: start, to: null }));
    });
    wakers.push(placed.turn.wokenBy);
    const keys = sortedUnique([...origins].map((origin) => origin.key));
    return { turn: summarise(placed, tree, origins, turnId, vendor), rows: tree.rows, keys, logClaims };
  });

  turns.forEach(({ turn }, i) => (turn.wokenBy = agentsByKey.get(wakers[i])));
  turns.sort((a, b) => a.turn.start - b.turn.start || (a.turn.id < b.turn.id ? -1 : 1));
  divideScopes(turns.flatMap((turn) => turn.logClaims));
  shareContext(turns.map(({ turn }) => turn));
  return turns;
}

function divideScopes(claims: LogClaim[]): void {
  for (const sharers of groupBy(claims, (claim) => claim.scope).values()) {
    sharers.sort((a, b) => a.from! - b.from!);
    sharers.forEach((claim, i) => (claim.to = sharers[i + 1]?.from ?? null));
    sharers[0]!.from = null;
  }
}

/** A turn that lacks its user or branch, as one with no hooks does, takes it from the nearest turn of its session. */
function shareContext(turns: Turn<TextRef>[]): void {
  for (const session of groupBy(turns, (turn) => turn.sessionId).values()) {
    for (const field of [...CONTEXT_FIELDS, 'version'] as const) {
      let known = session.find((turn) => turn[field] !== null)?.[field] ?? null;
      for (const turn of session) known = turn[field] ??= known;
    }
  }
}
