import { addRollups, rollUp, usedNothing, type Rollup } from '../../schema/rollup';
import type { AgentSpan, Billed, Outcome, ToolSpan, TreeSpan } from '../../schema/turn';
import type { TextRef } from '../record/text';
import type { Origin } from '../vendors/observation';
import { bill, wholeFigure } from './bill';
import { callSpan, outcomeOf, timeRange, type CallSpan } from './call-span';
import type { Ids } from './ids';
import type { MergedRun } from './merge';
import type { PlacedRun } from './place';

export interface Row {
  span: TreeSpan<TextRef>;
  /** The agent whose figures it counts toward. */
  agent: AgentSpan<TextRef>;
  origins: readonly Origin[];
}

export interface Tree {
  rows: Row[];
  /** In the order of the runs: the main agent first. */
  agents: AgentSpan<TextRef>[];
  /** The latest time in any row. */
  lastActivity: number;
}

const NO_LAUNCHER = 'The call that launched this subagent was not exported.';

/** Builds one turn's spans. */
export function buildTree(runs: readonly PlacedRun[], vendor: string, ids: Ids): Tree {
  const tree: Tree = { rows: [], agents: [], lastActivity: 0 };
  const spanOf = new Map<PlacedRun | undefined, AgentSpan<TextRef>>();
  const exportsCalls = runs.some(({ calls }) => calls.some((call) => call.kind === 'llm'));

  for (const placed of runs) {
    const { run } = placed;
    const parent = spanOf.get(placed.parent);
    const id = ids.span('agent', run.key);
    const seen = timeRange(run.origins);
    const calls = placed.calls.map((call) =>
      callSpan(call, run, id, run.start ?? seen?.[0] ?? parent?.start ?? 0, ids),
    );
    const [start, last] = extent(run, calls, seen ?? [parent?.start ?? 0, parent?.start ?? 0]);
    const agent = agentSpan(placed, { id, vendor, start, last, calls, exportsCalls });

    if (placed.launcher) {
      agent.parentId = ids.span('tool', placed.launcher.key);
    } else if (parent && agent.role === 'subagent') {
      const standIn = placeholder(ids.span('placeholder', run.key), agent, parent);
      tree.rows.push({ span: standIn, agent: parent, origins: [] });
      agent.parentId = standIn.id;
    } else {
      agent.parentId = parent?.id ?? null;
    }

    agent.parentAgentId = parent?.id ?? null;
    spanOf.set(placed, agent);
    tree.agents.push(agent);
    tree.rows.push({ span: agent, agent, origins: run.origins });
    calls.forEach((span, i) => tree.rows.push({ span, agent, origins: placed.calls[i]!.origins }));
    tree.lastActivity = Math.max(tree.lastActivity, last);
  }

  for (const placed of runs.toReversed()) {
    const [agent, parent] = [spanOf.get(placed), spanOf.get(placed.parent)];
    if (agent && parent) parent.subtree = addRollups(parent.subtree, agent.subtree);
  }
  return tree;
}

/** A run covers its own calls. The times of its other records are the last resort. */
function extent(run: MergedRun, calls: readonly CallSpan[], seen: [number, number]): [number, number] {
  let start = run.start ?? (calls.length ? Infinity : Math.min(seen[0], run.end ?? Infinity));
  let last = run.end ?? (calls.length ? -Infinity : seen[1]);
  for (const call of calls) {
    start = Math.min(start, call.start);
    last = Math.max(last, call.end ?? call.start);
  }
  return [start, Math.max(start, last)];
}

interface RunFacts {
  id: string;
  vendor: string;
  start: number;
  last: number;
  calls: readonly CallSpan[];
  /** Whether any model call of the turn was exported. */
  exportsCalls: boolean;
}

function agentSpan({ run, launcher }: PlacedRun, facts: RunFacts): AgentSpan<TextRef> {
  const { id, start, last, calls } = facts;
  const role = run.kind === 'turn' ? 'main' : (run.role ?? 'subagent');
  const outcome = role === 'system' ? (run.outcome ?? outcomeOfSideCalls(calls)) : outcomeOf(run);
  const callsHaveUsage = calls.some((call) => call.kind === 'llm_call' && call.tokens);
  const billed = !callsHaveUsage && (run.usage || run.costUsd) ? bill(run, start) : undefined;
  const rollup = ownRollup(run, billed, facts);
  const span: AgentSpan<TextRef> = {
    id,
    parentId: null,
    agentId: id,
    kind: 'agent',
    parentAgentId: null,
    role,
    name: run.name ?? (role === 'main' ? facts.vendor : role),
    start,
    end: outcome === 'open' ? null : last,
    outcome,
    attribution: run.attribution ?? (role === 'subagent' ? 'inferred' : 'native'),
    nativeId: run.nativeId,
    nativeSpanId: run.nativeSpanId,
    prompt: run.prompt ?? null,
    result: run.result ?? null,
    error: run.error,
    rollup,
    subtree: rollup,
    billed,
    transcriptPath: run.transcriptPath,
  };
  if (run.kind === 'turn') return span;

  const reported = { totalTokens: wholeFigure(run.reportedTokens), totalToolUses: wholeFigure(run.reportedToolUses) };
  return Object.assign(span, {
    evidence: span.attribution === 'native' ? undefined : run.evidence,
    description: run.description ?? launcher?.description,
    reported: (reported.totalTokens ?? reported.totalToolUses) === null ? undefined : reported,
    resumed: run.resumed || undefined,
    background: run.background || undefined,
  });
}

function outcomeOfSideCalls(calls: readonly CallSpan[]): Outcome {
  return calls.find((call) => call.outcome !== 'ok')?.outcome ?? 'ok';
}

function ownRollup(run: MergedRun, billed: Billed | undefined, { calls, exportsCalls }: RunFacts): Rollup {
  const rollup = rollUp(calls, billed);
  // A tool call or a reply proves a model call. Without one, a run that has none simply made none.
  const mustHaveCalled = calls.length > 0 || run.result !== undefined || (run.kind === 'agent' && run.outcome === 'ok');
  // Hooks that report no model calls say nothing of their number.
  const onlyHooks = !exportsCalls && run.outcome !== undefined && run.origins.every(({ source }) => source === 'hook');
  if (billed || mustHaveCalled || onlyHooks) return rollup;
  return exportsCalls ? usedNothing(rollup) : { ...rollup, llmCalls: 0 };
}

function placeholder(id: string, agent: AgentSpan<TextRef>, parent: AgentSpan<TextRef>): ToolSpan<TextRef> {
  return {
    id,
    parentId: parent.id,
    agentId: parent.id,
    kind: 'tool_call',
    name: 'Unknown launching call',
    start: agent.start,
    end: agent.end,
    outcome: 'unknown',
    attribution: agent.attribution,
    evidence: agent.evidence ?? NO_LAUNCHER,
    input: null,
    result: null,
    description: agent.description,
    placeholder: true,
  };
}
