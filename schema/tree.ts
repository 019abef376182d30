import type { ChangesReply, TurnReply } from './api';

interface Node {
  id: string;
  parentId: string | null;
  start: number;
}

const byStart = (a: Node, b: Node): number => a.start - b.start || (a.id < b.id ? -1 : 1);

/** Parents before their children, and siblings by start. It does not recurse, so any depth is safe. */
export function inTreeOrder<T extends Node>(nodes: Iterable<T>): T[] {
  const children = new Map<string | null, T[]>();
  for (const node of nodes) {
    const siblings = children.get(node.parentId);
    if (siblings) siblings.push(node);
    else children.set(node.parentId, [node]);
  }
  const ordered: T[] = [];
  const stack = children.get(null) ?? [];
  for (let node = stack.pop(); node; node = stack.pop()) {
    ordered.push(node);
    for (const child of children.get(node.id)?.sort(byStart).reverse() ?? []) stack.push(child);
  }
  return ordered;
}

/** Brings a turn up to date. Spans that did not change keep their identity. */
export function applyChanges(turn: TurnReply, { removed, ...changes }: ChangesReply): TurnReply {
  const spans = new Map(turn.spans.map((span) => [span.id, span]));
  for (const id of removed) spans.delete(id);
  for (const span of changes.spans) spans.set(span.id, span);
  // An open span runs for as long as its turn does, and time passing changes no row.
  for (const span of changes.status === turn.status ? [] : spans.values()) {
    if (span.outcome === 'open') spans.set(span.id, { ...span, status: changes.status });
  }
  return { ...changes, spans: inTreeOrder(spans.values()) };
}
