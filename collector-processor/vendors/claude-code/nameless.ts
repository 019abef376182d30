// Spans and logs can say that a call is a subagent's, and not whose: in old versions, and for a forked skill typed as a command.
import { countWhile, groupBy } from '../../record/collections';
import type { Fact } from '../adapter';
import type { LlmCall, ToolCall } from './calls';
import type { Position, SubagentData } from './facts';

const placeOf = ({ under, promptId }: Position): string | undefined => under ?? promptId;

/** Hooks may name the subagent. Where none does, the calls of one type under one span or prompt count as one run. */
export function nameSubagents(
  llms: readonly LlmCall[],
  tools: readonly ToolCall[],
  events: readonly Fact<SubagentData>[],
): void {
  const nameless = llms.filter((call) => !call.agent && call.purpose?.startsWith('agent.'));
  if (!nameless.length) return;
  const named = new Set(llms.map((call) => call.agent));
  const starts = events.filter(({ data }) => data.step === 'start' && !named.has(data.agent));
  const startsIn = new Map([
    ...groupBy(starts, ({ data }) => data.under),
    ...groupBy(starts, ({ data }) => data.promptId),
  ]);
  startsIn.delete(undefined);
  const toolsOf = groupBy(tools, (tool) => tool.request);
  const agentIn = new Map<string | undefined, string>();

  for (const call of nameless) {
    const asked = toolsOf.get(call.key) ?? [];
    const near = startsIn.get(call.under) ?? startsIn.get(call.promptId) ?? [];
    const started = near[Math.max(0, countWhile(near, ({ time }) => time <= call.start) - 1)];
    call.agent = asked.find((tool) => tool.agent)?.agent ?? started?.data.agent ?? `${call.purpose}@${placeOf(call)}`;
    for (const tool of asked) tool.agent ??= call.agent;
    agentIn.set(placeOf(call), call.agent);
  }
  // A tool's spans do not name the model call that asked for it.
  for (const call of llms) if (!call.agent) agentIn.delete(placeOf(call));
  for (const tool of toolsOf.get(undefined) ?? []) tool.agent ??= agentIn.get(placeOf(tool));
}
