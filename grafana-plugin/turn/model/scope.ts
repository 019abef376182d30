import type { Span, TurnReply } from '../../../schema/api';
import { errorsIn } from '../../../schema/rollup';

/** A span as the page holds it. A transcript may have supplied its texts, or the whole step. */
export type ShownSpan = Span & { transcript?: 'text' | 'step' };
export type ShownAgent = Extract<ShownSpan, { kind: 'agent' }>;
export type ShownTool = Extract<ShownSpan, { kind: 'tool_call' }>;

/** A span and its place in a scope. Its subtree is the run of nodes from `index` up to `after`. */
export interface Node {
  span: ShownSpan;
  parent: Node | undefined;
  index: number;
  after: number;
  depth: number;
}

/** What one view shows: a whole turn, or one subagent and all below it. */
export interface Scope {
  turn: TurnReply;
  root: ShownAgent;
  /** The agents above the root, the main agent first. Empty unless the view is a drill-in. */
  trail: ShownAgent[];
  nodes: Node[];
  byId: Map<string, Node>;
  agents: ShownAgent[];
  /** The latest time in any row. */
  end: number;
}

/** `spans` must be in tree order. There is no scope if the turn has no such agent. */
export function scopeOf(turn: TurnReply, spans: readonly ShownSpan[], agentId?: string): Scope | undefined {
  const first = agentId ? spans.findIndex((span) => span.id === agentId) : 0;
  const root = spans[first];
  if (root?.kind !== 'agent') return undefined;

  const scope: Scope = {
    turn,
    root,
    trail: trailTo(spans, first),
    nodes: [],
    byId: new Map(),
    agents: [],
    end: root.start,
  };
  for (let index = 0; first + index < spans.length; index++) {
    const span = spans[first + index]!;
    const parent = span.parentId === null ? undefined : scope.byId.get(span.parentId);
    if (index > 0 && !parent) break;
    const node = { span, parent, index, after: index + 1, depth: parent ? parent.depth + 1 : 0 };
    scope.nodes.push(node);
    scope.byId.set(span.id, node);
    if (span.kind === 'agent') scope.agents.push(span);
    scope.end = Math.max(scope.end, span.end ?? span.start);
  }
  for (const { parent, after } of scope.nodes.toReversed()) {
    if (parent) parent.after = Math.max(parent.after, after);
  }
  return scope;
}

function trailTo(spans: readonly ShownSpan[], index: number): ShownAgent[] {
  const trail: ShownAgent[] = [];
  for (let wanted = spans[index]!.parentId; wanted !== null && index >= 0; index--) {
    const span = spans[index]!;
    if (span.id !== wanted) continue;
    if (span.kind === 'agent') trail.push(span);
    wanted = span.parentId;
  }
  return trail.reverse();
}

export function hasChildren(node: Node): boolean {
  return node.after > node.index + 1;
}

export function* childrenOf(scope: Scope, parent: Node): Generator<Node> {
  for (let index = parent.index + 1; index < parent.after; index = scope.nodes[index]!.after) yield scope.nodes[index]!;
}

/** The node itself, then all above it. */
export function* lineageOf(node: Node | undefined): Generator<Node> {
  for (; node; node = node.parent) yield node;
}

/** The agent that made a call, or that launched an agent. */
export function ownerOf(node: Node | undefined): ShownAgent | undefined {
  for (const { span } of lineageOf(node?.parent)) if (span.kind === 'agent') return span;
  return undefined;
}

/** A step that only a transcript knows of is in no count. */
function countedErrors(span: ShownSpan): number {
  return span.transcript === 'step' ? 0 : errorsIn(span);
}

/** Whether a reader who looks for failures should stop here. */
export function hasFailed(span: ShownSpan): boolean {
  return span.status === 'error' || errorsIn(span) > 0;
}

/** What is in rows that are out of sight. */
export interface Hidden {
  rows: number;
  errors: number;
  /** Rows that failed and are in no rollup's errors, such as an agent that died. */
  otherFailures: number;
}

export function nothingHidden(): Hidden {
  return { rows: 0, errors: 0, otherFailures: 0 };
}

export function countHidden(hidden: Hidden, span: ShownSpan): void {
  const errors = countedErrors(span);
  hidden.rows++;
  hidden.errors += errors;
  hidden.otherFailures += Number(!errors && hasFailed(span));
}
