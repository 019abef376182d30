// For vendors whose sources overlap: a recording's requests by source, and turns in a form that is easy to compare.
import { decode, turnsOfBatches } from './assembled';
import { historyRequests } from './history';
import { loadRecording } from './recordings';

export type Part = 'spans' | 'logs' | 'hooks' | 'history' | 'minimal history';

/** Gives a function that assembles any choice of a recording's sources. */
export async function sourcesOf(name: string) {
  const recording = loadRecording(name);
  const sentTo = (path: string) => recording.requests.filter((request) => request.path.startsWith(path)).map(decode);
  const batches = {
    spans: sentTo('/v1/traces'),
    logs: sentTo('/v1/logs'),
    hooks: sentTo('/v1/hooks'),
    history: (await historyRequests(recording.writeHome)).map(decode),
    'minimal history': (await historyRequests(recording.writeHome, 'minimal')).map(decode),
  };
  const from = (...parts: Part[]) => turnsOfBatches(parts.flatMap((part) => batches[part]));
  return { ...recording, batches, from, session: recording.truth.sessions[0] };
}

export const subagentsOf = (turn) => turn.agents.filter((agent) => agent.role === 'subagent');
export const toolsOf = (turn) => turn.spans.filter((span) => span.kind === 'tool_call');
export const launcherOf = (turn, agent) => {
  const { parentId } = turn.spans.find((span) => span.id === agent.id);
  return turn.spans.find((span) => span.id === parentId);
};

/** Each turn's agents and their figures, without those that a source does not hold. It takes true turns too. */
export function apartFrom(fields: string[], turns) {
  return turns.map(({ agents }) =>
    agents
      .filter((agent) => agent.role !== 'system')
      .map(({ name, llmCalls, toolCalls, toolErrors, apiErrors, tokens }) => {
        const figures = {
          name,
          llmCalls,
          toolCalls,
          toolErrors,
          apiErrors,
          tokens: `${tokens.input}/${tokens.output}/${tokens.cacheRead ?? 0}`,
        };
        return JSON.stringify(Object.entries(figures).filter(([field]) => !fields.includes(field)));
      })
      .sort(),
  );
}
