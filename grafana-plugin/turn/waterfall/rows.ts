import type { LogLine } from '../../../schema/api';
import { countHidden, hasChildren, lineageOf, nothingHidden, type Hidden, type Node, type Scope } from '../model/scope';
import { listOf, toggleIn, type View } from '../state/view';

export interface SpanRow {
  id: string;
  node: Node;
  /** How far it is indented. Under a focus, each chosen subtree starts at 0. */
  level: number;
  /** Set when the row is collapsed. */
  folded?: Hidden;
  log?: undefined;
}

export interface LogRow {
  id: string;
  log: LogLine;
  /** The line's agent. */
  node: Node;
  level: number;
}

export type Row = SpanRow | LogRow;
export type Folding = Pick<View, 'focus' | 'agents' | 'toggled'>;

function collapsedTest({ agents, toggled }: Folding): (node: Node) => boolean {
  const exceptions = new Set(listOf(toggled));
  return ({ span, parent }) =>
    (agents === 'collapsed' && span.kind === 'agent' && parent !== undefined) !== exceptions.has(span.id);
}

/** How many subagents there are of each type, in order of appearance. */
export function subagentTypes({ agents, root }: Scope): Map<string, number> {
  const counts = new Map<string, number>();
  for (const agent of agents) {
    if (agent.role === 'subagent' && agent !== root) counts.set(agent.name, (counts.get(agent.name) ?? 0) + 1);
  }
  return counts;
}

/** A focus on types that the scope lacks, as from another turn's link, is no focus. */
function focusTest(scope: Scope, focus: string): (node: Node) => boolean {
  const present = subagentTypes(scope);
  const types = new Set(listOf(focus).filter((type) => present.has(type)));
  if (!types.size) return (node) => !node.parent;
  return ({ span, parent }) => !!parent && span.kind === 'agent' && span.role === 'subagent' && types.has(span.name);
}

/** The rows in sight, and what the focus hides. It walks the nodes once, in their tree order. */
export function visibleRows(scope: Scope, folding: Folding): { rows: SpanRow[]; unfocused: Hidden } {
  const [isCollapsed, isChosen] = [collapsedTest(folding), focusTest(scope, folding.focus)];
  const rows: SpanRow[] = [];
  const unfocused = nothingHidden();
  let chosen: Node | undefined;
  let collapsed: SpanRow | undefined;
  for (const node of scope.nodes) {
    if (!chosen || node.index >= chosen.after) chosen = isChosen(node) ? node : undefined;
    if (!chosen) {
      countHidden(unfocused, node.span);
    } else if (collapsed?.folded && node.index < collapsed.node.after) {
      countHidden(collapsed.folded, node.span);
    } else {
      const folded = hasChildren(node) && isCollapsed(node) ? nothingHidden() : undefined;
      const row = { id: node.span.id, node, level: node.depth - chosen.depth, folded };
      if (folded) collapsed = row;
      rows.push(row);
    }
  }
  return { rows, unfocused };
}

/** Puts each line among its agent's own rows, by time. `logs` must be oldest first. */
export function withLogs(spanRows: readonly SpanRow[], logs: readonly LogLine[]): readonly Row[] {
  if (!logs.length) return spanRows;
  const latestFirst = new Map<string, LogLine[]>(logs.map((log) => [log.agentId, []]));
  for (const log of logs.toReversed()) latestFirst.get(log.agentId)!.push(log);

  const rows: Row[] = [];
  const openAgents: SpanRow[] = [];
  const addLines = ({ id, node, level }: SpanRow, before: number): void => {
    const lines = latestFirst.get(id) ?? [];
    for (let log = lines.at(-1); log && log.time < before; log = lines.at(-1)) {
      rows.push({ id: `log-${lines.pop()!.id}`, log, node, level: level + 1 });
    }
  };
  const closeAgents = (index: number): void => {
    while (openAgents.length && openAgents.at(-1)!.node.after <= index) addLines(openAgents.pop()!, Infinity);
  };
  for (const row of spanRows) {
    closeAgents(row.node.index);
    const agent = openAgents.at(-1);
    if (agent && agent.node === row.node.parent) addLines(agent, row.node.span.start);
    rows.push(row);
    if (row.node.span.kind === 'agent' && !row.folded) openAgents.push(row);
  }
  closeAgents(Infinity);
  return rows;
}

/** The change of view that selects a span and opens whatever hides it. */
export function reveal(scope: Scope, folding: Folding, spanId: string): Partial<View> {
  const lineage = [...lineageOf(scope.byId.get(spanId))];
  const collapsed = lineage.slice(1).filter(collapsedTest(folding));
  return {
    span: spanId,
    toggled: toggleIn(
      folding.toggled,
      collapsed.map((node) => node.span.id),
    ),
    focus: lineage.some(focusTest(scope, folding.focus)) ? folding.focus : '',
  };
}

/** The next of `candidates`, which are in tree order, after or before a position. It wraps around. */
export function stepThrough(candidates: readonly Node[], from: Node | undefined, step: 1 | -1): Node | undefined {
  if (step === 1) return candidates.find((node) => !from || node.index > from.index) ?? candidates[0];
  return candidates.findLast((node) => !from || node.index < from.index) ?? candidates.at(-1);
}
