const isCount = (value) => value === null || (Number.isSafeInteger(value) && value >= 0);
const total = (items, read) => items.reduce((sum, item) => sum + (read(item) ?? 0), 0);

/** What holds of every turn, whatever was sent. Gives the rules that this one breaks. */
export function faultsOf({ spans, agents, ...turn }) {
  const byId = new Map<string, { parentId: string }>(spans.map((span) => [span.id, span]));
  const reachesRoot = (span) => {
    for (let left = spans.length; span?.parentId && left > 0; left--) span = byId.get(span.parentId);
    return span?.parentId === null;
  };
  const figures = [
    (each) => each.llmCalls,
    (each) => each.toolCalls,
    (each) => each.errors,
    (each) => each.tokens.output,
  ];
  const rules = {
    'ids are unique': byId.size === spans.length,
    'the main agent is the one root':
      spans
        .filter((span) => !span.parentId)
        .map((span) => span.role)
        .join() === 'main',
    'every span leads to the root': spans.every(reachesRoot),
    'names are text': spans.every((span) => typeof span.name === 'string') && typeof turn.sessionId === 'string',
    'no span ends before it starts': spans.every(({ start, end }) => Number.isFinite(start) && (end ?? start) >= start),
    'times are dates': spans.every(({ start, end }) => start >= 0 && !isNaN(new Date(end ?? start).getTime())),
    'counts are whole': [turn, ...agents].every((each) =>
      [each.llmCalls, each.errors, ...Object.values(each.tokens)].every(isCount),
    ),
    'the cost is an amount': turn.costUsd === null || (Number.isFinite(turn.costUsd) && turn.costUsd >= 0),
    'the agents sum to the turn': figures.every((read) => total(agents, read) === (read(turn) ?? 0)),
  };
  return Object.keys(rules).filter((rule) => !rules[rule]);
}
