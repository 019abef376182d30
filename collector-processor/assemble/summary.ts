import { lacksUsage } from '../../schema/rollup';
import { markPartial, type Context, type Gap, type Turn } from '../../schema/turn';
import { findingsIn } from '../evaluate/findings';
import { sortedUnique } from '../record/collections';
import type { TextRef } from '../record/text';
import type { Origin } from '../vendors/observation';
import type { PlacedTurn } from './place';
import type { Tree } from './tree';

export const CONTEXT_FIELDS = ['user', 'team', 'repository', 'branch'] as const;

/** Each field from the earliest record that has it. What the adapter found is the fallback. */
function contextOf(origins: Iterable<Origin>, found: Partial<Context>): Context {
  const withContext = [...origins].filter((origin) => origin.context).sort((a, b) => a.time - b.time);
  const first = (field: keyof Context): string | null =>
    withContext.find((origin) => origin.context?.[field])?.context?.[field] ?? found[field] ?? null;
  return { user: first('user'), team: first('team'), repository: first('repository'), branch: first('branch') };
}

function gapsOf({ turn }: PlacedTurn, { rows }: Tree): Gap[] {
  const gaps = new Map(turn.gaps?.map((gap) => [gap.message, gap]));
  const unbilled = rows.filter(({ span, agent }) => lacksUsage(span) && !agent.billed).length;
  const message = unbilled === 1 ? 'One model call has no usage.' : `${unbilled} model calls have no usage.`;
  if (unbilled) gaps.set(message, { message, affectsSums: true });
  return [...gaps.values()];
}

/** The turn's own row. It also gives the agents their marks and findings. */
export function summarise(
  placed: PlacedTurn,
  tree: Tree,
  origins: ReadonlySet<Origin>,
  id: string,
  vendor: string,
): Turn<TextRef> {
  const { turn } = placed;
  const main = tree.agents[0]!;
  const subagents = tree.agents.filter((agent) => agent.role === 'subagent');
  if (turn.gaps?.some((gap) => gap.affectsSums)) tree.agents.forEach(markPartial);
  const findings = findingsIn(tree.rows.map(({ span }) => span));
  for (const agent of tree.agents) agent.findings = findings.get(agent.id);
  const sources: Turn['sources'] = {};
  for (const { source } of origins) sources[source] = (sources[source] ?? 0) + 1;
  const models = tree.rows.map(({ span }) =>
    span.kind === 'llm_call' ? span.model : span.kind === 'agent' && span.billed?.model,
  );

  return {
    id,
    vendor,
    version: turn.version ?? null,
    sessionId: placed.session,
    number: turn.number ?? null,
    start: tree.agents.reduce((start, agent) => Math.min(start, agent.start), main.start),
    end: tree.lastActivity,
    outcome: tree.agents.some((agent) => agent.outcome === 'open') ? 'open' : main.outcome,
    origin: turn.origin ?? (turn.wokenBy ? 'agent' : 'user'),
    prompt: main.prompt,
    ...contextOf(origins, turn),
    ...main.subtree,
    agents: tree.agents.length,
    subagents: subagents.length,
    openSubagents: subagents.filter((agent) => agent.outcome === 'open').length,
    subagentErrors: subagents.reduce((sum, agent) => sum + agent.rollup.errors, 0),
    subagentTypes: sortedUnique(subagents.map((agent) => agent.name)),
    models: sortedUnique([...models, turn.model].filter((model) => typeof model === 'string')),
    traceIds: sortedUnique(turn.traceIds ?? []),
    sources,
    gaps: gapsOf(placed, tree),
    findings: sortedUnique([...findings.values()].flat().map(({ kind }) => kind)),
    ratings: sortedUnique(tree.agents.flatMap((agent) => agent.feedback ?? []).map(({ rating }) => rating)),
  };
}
