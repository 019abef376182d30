// A transcript can start with a copy of another's rows: a forked session's, or a forked subagent's. They count once.
import { groupBy } from '../../record/collections';
import type { Fact } from '../adapter';
import { isImported, type Data } from './facts';

type Facts = readonly Fact<Data>[];

/** What stays the same in a copy. */
function identityOf({ data }: Fact<Data>): string | undefined {
  if (data.type === 'tool') return data.id;
  return (data.type === 'llm' ? data.request : undefined) ?? data.row;
}

/** The original is the session that first did something that no other holds. */
function originalsFirst(sessions: Facts[]): Facts[] {
  const shared = new Set<string | undefined>();
  for (const [id, holders] of groupBy(sessions.flat().filter(isImported), identityOf)) {
    if (holders.some(({ key }) => key !== holders[0]!.key)) shared.add(id);
  }
  const isOwn = (fact: Fact<Data>): boolean => !isImported(fact) || !shared.has(identityOf(fact));
  const since = new Map(sessions.map((facts) => [facts, (facts.find(isOwn) ?? facts.at(-1)!).time]));
  return sessions.toSorted((a, b) => since.get(a)! - since.get(b)! || (a[0]!.key < b[0]!.key ? -1 : 1));
}

/** A thing belongs to the session that reported it live, or else to the original. */
function withoutCopiedTurns(sessions: Facts[]): Facts[] {
  const all = originalsFirst(sessions).flat();
  const claims = [...all.filter((fact) => !isImported(fact)), ...all];
  const owners = new Map(claims.toReversed().map((fact) => [identityOf(fact), fact.key]));
  owners.delete(undefined);
  return sessions.map((facts) =>
    facts.filter((fact) => !isImported(fact) || (owners.get(identityOf(fact)) ?? fact.key) === fact.key),
  );
}

/** What is in the main agent's transcript is the main agent's, wherever else it stands. */
function withoutCopiedCalls(facts: Facts): Facts {
  const isMain = ({ data }: Fact<Data>): boolean => !data.agent && !(data.type === 'llm' && data.purpose);
  const ofMain = new Set(facts.filter((fact) => isImported(fact) && isMain(fact)).map(identityOf));
  ofMain.delete(undefined);
  return ofMain.size
    ? facts.filter((fact) => !isImported(fact) || isMain(fact) || !ofMain.has(identityOf(fact)))
    : facts;
}

/** The facts of each session in a group, in their order. */
export function sessionsWithoutCopies(facts: Facts): Facts[] {
  if (!facts.some(isImported)) return [facts];
  const sessions: Facts[] = [...groupBy(facts, (fact) => fact.key).values()];
  return (sessions.length > 1 ? withoutCopiedTurns(sessions) : sessions).map(withoutCopiedCalls);
}
