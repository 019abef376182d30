// Compares turns with a recording's truth, which comes from the scripted model's log and never from telemetry.

const tokensOf = ({ tokens }) => ['input', 'output', 'cacheRead', 'cacheWrite'].map((kind) => tokens?.[kind] ?? 0);
const total = (items, read) => items.reduce((sum, item) => sum + read(item), 0);

/** An agent with those below it, in a form that does not depend on ids or on order. */
function outline(agent, childrenOf, attributed: boolean) {
  const below = childrenOf(agent).filter((child) => child.role === 'subagent');
  return {
    name: agent.name,
    attribution: attributed && agent.role === 'subagent' ? agent.attribution : undefined,
    counts: {
      llm: agent.llmCalls,
      tools: agent.toolCalls,
      toolErrors: agent.toolErrors,
      apiErrors: agent.apiErrors ?? 0,
    },
    tokens: tokensOf(agent).join('/'),
    subagents: below
      .map((child) => outline(child, childrenOf, attributed))
      .sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b))),
  };
}

function sideCalls(agents) {
  const side = agents.filter((agent) => agent.role === 'system');
  return { calls: total(side, (agent) => agent.llmCalls), tokens: total(side.flatMap(tokensOf), (count) => count) };
}

/** `turns` are one session's, in order, each with its `agents`. */
export function expectTruth(turns, session) {
  const attributed = (i) => session.turns[i]?.agents.some((agent) => agent.attribution);
  const found = turns.map(({ agents }, i) => ({
    main: outline(
      agents.find((agent) => agent.role === 'main'),
      (parent) => agents.filter((agent) => agent.parentId === parent.id),
      attributed(i),
    ),
    side: sideCalls(agents),
  }));
  const wanted = session.turns.map(({ agents }, i) => ({
    main: outline(agents[0], (parent) => agents.filter((agent) => agents[agent.parent] === parent), attributed(i)),
    side: sideCalls(agents.filter((agent) => !agent.optional || found[i]?.side.calls)),
  }));
  expect(found).toEqual(wanted);
  if (session.costUsd != null)
    expect(
      total(
        turns.flatMap((turn) => turn.agents),
        (agent) => agent.costUsd ?? 0,
      ),
    ).toBeCloseTo(session.costUsd, 4);
}
