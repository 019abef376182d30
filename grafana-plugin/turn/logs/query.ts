import type { Scope } from '../model/scope';

/** More ids than this would not fit in a URL. */
const MAX_AGENT_IDS = 300;

/** The agents to ask for. With none, the API gives the whole turn's lines, so a caller also drops those outside the scope. */
export function agentsOf({ trail, agents }: Scope): string[] {
  return trail.length && agents.length <= MAX_AGENT_IDS ? agents.map((agent) => agent.id) : [];
}
