import type { Step } from './trace';

/** The steps of one turn. Without a root, the agent's own span was not exported, or has not ended yet. */
export interface TurnSteps {
  root?: Step;
  /** Steps whose parents do not lead to the root. */
  loose: Step[];
}

const isRun = ({ data }: Step): boolean => data.kind === 'agent' || data.kind === 'workflow' || data.kind === 'tagged';

/** A run whose parent is missing is a subagent if another turn was under way, unless the two are siblings. */
function opensTurn(top: Step, underWay: Step | undefined): boolean {
  if (!isRun(top)) return false;
  if (top.data.role) return top.data.role === 'main';
  return top.missing === undefined || !underWay || underWay.missing === top.missing;
}

/** Divides a trace's topmost steps, earliest first, into turns. */
export function divideIntoTurns(tops: readonly Step[]): TurnSteps[] {
  const turns: TurnSteps[] = [];
  let endsLast: TurnSteps | undefined;
  let rootless: TurnSteps | undefined;
  for (const top of tops) {
    const lastEnd = endsLast?.root?.data.end ?? -Infinity;
    const host = top.fact.time <= lastEnd ? endsLast : undefined;
    const unfinished = rootless?.loose[0]?.missing === undefined ? undefined : rootless.loose[0];
    if (opensTurn(top, host?.root ?? unfinished)) {
      turns.push({ root: top, loose: [] });
      if ((top.data.end ?? 0) > lastEnd) endsLast = turns.at(-1);
    } else if (host) {
      host.loose.push(top);
    } else if (top.data.kind !== 'embedding' || rootless) {
      if (!rootless) turns.push((rootless = { loose: [] }));
      rootless.loose.push(top);
    }
  }
  return turns;
}
