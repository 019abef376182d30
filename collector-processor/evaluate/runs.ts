import type { TreeSpan } from '../../schema/turn';
import type { TextRef } from '../record/text';
import type { Run } from './rules/rule';

const byStart = (a: TreeSpan<TextRef>, b: TreeSpan<TextRef>): number => a.start - b.start || (a.id < b.id ? -1 : 1);

/** Sorts a turn's spans by agent. Each agent must stand before its calls. */
export function runsIn(spans: Iterable<TreeSpan<TextRef>>): Run[] {
  const runs = new Map<string, Run>();
  for (const span of spans) {
    if (span.kind === 'agent') runs.set(span.id, { agent: span, llms: [], tools: [] });
    else if (span.kind === 'llm_call') runs.get(span.agentId)?.llms.push(span);
    else if (!span.placeholder) runs.get(span.agentId)?.tools.push(span);
  }
  for (const { llms, tools } of runs.values()) for (const calls of [llms, tools]) calls.sort(byStart);
  return [...runs.values()];
}
