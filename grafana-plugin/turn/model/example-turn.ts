// Small turns for unit tests.
import type { Span, TurnReply } from '../../../schema/api';
import { scopeOf, type Scope } from './scope';

/** The kind follows from the id's first letter: `a` for an agent, `l` for a model call, `t` for a tool call. */
export function exampleSpan(id: string, parentId: string | null, start: number, more: Partial<Span> = {}): Span {
  const ofKind = {
    a: { kind: 'agent', agentId: id, role: parentId ? 'subagent' : 'main', prompt: null },
    l: { kind: 'llm_call', agentId: parentId, failedAttempts: 0 },
    t: { kind: 'tool_call', agentId: parentId, input: null },
  }[id.charAt(0)];
  const span = { id, parentId, name: id, start, end: start + 1, outcome: 'ok', status: 'ok', result: null };
  return { ...span, ...ofKind, ...more } as Span;
}

export function exampleScope(spans: Span[], agentId?: string): Scope {
  return scopeOf({ spans } as TurnReply, spans, agentId)!;
}
