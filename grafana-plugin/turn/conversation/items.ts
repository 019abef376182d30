import {
  childrenOf,
  hasChildren,
  hasFailed,
  type Node,
  type Scope,
  type ShownAgent,
  type ShownSpan,
  type ShownTool,
} from '../model/scope';

export type Item = { id: string } & (
  | { kind: 'prompt' | 'reply'; span: ShownAgent }
  | { kind: 'message'; span: ShownSpan }
  | { kind: 'tool'; span: ShownTool; launches: boolean }
  /** `nesting` is 0 for an agent that the root launched. */
  | { kind: 'agent'; span: ShownAgent; nesting: number }
);

/** What the root said and did, in order, with a card for every subagent below it. */
export function conversationOf(scope: Scope): Item[] {
  const { root, nodes } = scope;
  const children = [...childrenOf(scope, nodes[0]!)];
  // The last thing that the model said is the reply, which has an item of its own.
  const lastSaid = children.findLast(({ span }) => span.kind === 'llm_call' && span.result)?.span;
  const repeatsReply = (span: ShownSpan): boolean => span === lastSaid && span.result?.trim() === root.result?.trim();

  const items: Item[] = [{ id: 'prompt', kind: 'prompt', span: root }];
  for (const node of children) {
    const { span } = node;
    if (span.kind === 'tool_call' && !span.placeholder) {
      items.push({ id: span.id, kind: 'tool', span, launches: hasChildren(node) });
    } else if (span.kind === 'llm_call') {
      const said = repeatsReply(span) ? { ...span, result: null } : span;
      if (said.result?.trim() || hasFailed(span)) items.push({ id: span.id, kind: 'message', span: said });
    }
    addCards(items, nodes.slice(node.index, node.after));
  }
  items.push({ id: 'reply', kind: 'reply', span: root });
  return items;
}

function addCards(items: Item[], subtree: readonly Node[]): void {
  for (const { span, depth } of subtree) {
    // Each level of subagents is two levels of the tree: the launching call, then the agent.
    // A subagent's side calls are no part of the root's conversation. Its drill-in has them.
    if (span.kind !== 'agent' || (span.role === 'system' && depth > 1)) continue;
    items.push({ id: span.id, kind: 'agent', span, nesting: Math.floor((depth - 1) / 2) });
  }
}
