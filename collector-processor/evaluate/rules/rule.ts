import type { Finding, FindingKind } from '../../../schema/evaluation';
import type { AgentSpan, LlmSpan, ToolSpan } from '../../../schema/turn';
import type { TextRef } from '../../record/text';

/** An agent with its own calls, each list in order of start. Equal texts have equal references. */
export interface Run {
  agent: AgentSpan<TextRef>;
  llms: LlmSpan<TextRef>[];
  tools: ToolSpan<TextRef>[];
}

/** Gets a turn's runs, the main agent's first. It runs on every change of the session, so it must be linear. */
export type Rule = (runs: readonly Run[]) => Finding[];

const MAX_LINKS = 20;

export function finding(kind: FindingKind, { agent }: Run, message: string, spans: readonly { id: string }[]): Finding {
  return { kind, agentId: agent.id, message, spanIds: spans.slice(0, MAX_LINKS).map((span) => span.id) };
}
