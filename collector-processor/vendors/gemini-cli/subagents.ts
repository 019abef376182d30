import type { Attribution } from '../../../schema/turn';
import { entry, groupBy } from '../../record/collections';
import { bestOf, byStart, combine, type Reported } from '../reports';
import { LAUNCHER } from './formats';
import { MAIN, type AgentNote, type Notes } from './notes';
import type { ToolCall } from './tools';

export interface Subagent extends Omit<AgentNote, 'is'> {
  /** Its id, or a stand-in where no record gives one. */
  key: string;
  start: number;
  reports: Reported<AgentNote>[];
  launcher?: ToolCall;
  attribution?: Attribution;
  evidence?: string;
}

const CLOCK_SLACK_MS = 50;
const MAX_PARALLEL_AGENTS = 64;

/** Gives each `agent_call` span its agent's id, and each tool span the agent above its batch. */
export function followSpans({ agent, completion, failure, batch, tool }: Notes): void {
  const agentAt = new Map<string | undefined, string>();
  for (const note of [...completion, ...failure])
    if (note.parentSpan && !note.side && note.agent !== undefined) agentAt.set(note.parentSpan, note.agent);
  for (const { span, id } of agent) if (span && id) agentAt.set(span, id);
  for (const note of agent)
    if (note.span) agentAt.set(note.span, (note.id ??= agentAt.get(note.span) ?? `span ${note.span}`));
  const parents = new Map(batch.map(({ span, parentSpan }) => [span as string | undefined, parentSpan]));
  for (const note of tool) if (note.by === 'span') note.agent = agentAt.get(parents.get(note.parentSpan));
}

/** Every subagent that any record names, in order. */
export function subagentsOf({ agent, completion, failure, tool }: Notes): Subagent[] {
  const agents = new Map<string, Subagent>();
  for (const [key, reports] of groupBy(agent, (note) => note.id)) {
    const said = combine(reports);
    if (key) agents.set(key, { ...said, key, start: said.start ?? said.from.time, reports });
  }
  for (const { agent: key, from, start = from.time } of [...completion, ...failure, ...tool]) {
    if (!key) continue;
    const known = entry(agents, key, () => ({ key, id: key, start, reports: [] }));
    known.start = Math.min(known.start, start);
  }
  return [...agents.values()].sort(byStart);
}

/** Ties one turn's subagents to their launching calls, and adds those that only a launching call shows. */
export function launch(agents: readonly Subagent[], tools: readonly ToolCall[], onlyHooks: boolean): Subagent[] {
  const bySpan = new Map(tools.map((tool) => [tool.nativeSpanId, tool]));
  const byChild = new Map(tools.map((tool) => [tool.child, tool]));
  const free = new Set(tools.filter((tool) => tool.name === LAUNCHER));
  const tie = (agent: Subagent, launcher: ToolCall, attribution: Attribution, evidence?: string): void => {
    Object.assign(agent, { launcher, attribution, evidence });
    launcher.agent ??= MAIN;
    free.delete(launcher);
  };

  for (const agent of agents) {
    const above = agent.parentSpan ? bySpan.get(agent.parentSpan) : undefined;
    const naming = byChild.get(agent.key);
    const inTelemetry = naming?.reports.some(({ child, by }) => child && by !== 'history');
    if (above) tie(agent, above, 'native');
    else if (naming)
      tie(agent, naming, inTelemetry ? 'native' : 'hooks', 'The launching call in the transcript names this subagent.');
  }

  let waiting = [...free];
  for (const agent of agents.filter(({ launcher }) => !launcher)) {
    if (waiting.length > MAX_PARALLEL_AGENTS)
      waiting = waiting.filter((tool) => free.has(tool) && (tool.until ?? Infinity) >= agent.start);
    const launcher = bestOf(waiting.slice(0, MAX_PARALLEL_AGENTS), (tool) => (free.has(tool) ? fit(agent, tool) : -1));
    if (launcher)
      tie(
        agent,
        launcher,
        'inferred',
        'No record names the launching call. This one ran at the same time as the subagent.',
      );
  }

  const unseen = onlyHooks ? [...free].filter((tool) => tool.outcome !== 'denied') : [];
  const evidence =
    'Only the hooks of the launching call show this subagent. The calls that were made while it alone ran are taken to be its own.';
  return agents.concat(
    unseen.map((launcher) => {
      const { start, end } = launcher;
      return {
        key: `agent ${start} ${launcher.from.id}`,
        start,
        end,
        reports: [],
        launcher,
        attribution: 'inferred',
        evidence,
      };
    }),
  );
}

function fit(agent: Subagent, tool: ToolCall): number {
  if (tool.child || tool.start > agent.start + CLOCK_SLACK_MS || (tool.end ?? Infinity) < agent.start) return -1;
  if (agent.type && tool.agentType && agent.type !== tool.agentType) return -1;
  const gap =
    agent.end === undefined || tool.end === undefined
      ? agent.end === tool.end
        ? 0
        : Infinity
      : Math.abs(agent.end - tool.end);
  return Number(agent.task !== undefined && agent.task === tool.task) + 1 / (2 + gap);
}
