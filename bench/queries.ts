// List, search, open and dashboard queries with their checks, for a store of generated sessions.
import { prose } from '../tests/support/generated';
import type { Sums } from './load/load';
import { DAY } from './load/sessions';
import { get, type Query, type Server } from './measure/http';

export const PAGE_SIZE = 50;
const COMMONEST_WORD = prose({ next: () => 0 } as never, 1).trim();

interface Range {
  from: number;
  to: number;
}

/** The word that ends a generated prompt is in no other text. */
export const rareWordOf = (prompt: string) => /ticket\w+$/.exec(prompt)[0];

export const listQuery = (sums: Sums): Query => ({
  path: `turns?limit=${PAGE_SIZE}`,
  isRight: ({ turns }) => turns.length === Math.min(PAGE_SIZE, sums.turns) && turns.some((turn) => turn.toolCalls > 0),
});

/** The engine remembers where a condition matched. Other capitals make each search a new one, with the same result. */
const spelling = (text: string, round: number) =>
  text.replace(/./g, (letter, i) => (round & (1 << (i % 4)) ? letter.toUpperCase() : letter));

/** `prompt` is that of a stored turn. */
export function searchQueries(prompt: string, sums: Sums): Record<string, Query> {
  const search = (q: string, isRight): Query => ({
    path: (round) => `turns?limit=${PAGE_SIZE}&q=${encodeURIComponent(spelling(q, round))}`,
    isRight: ({ turns }) => isRight(turns),
  });
  const phrase = prompt.split(' ').slice(0, 4).join(' ');
  const holdsTurn = (turns) => turns.some((turn) => turn.prompt.startsWith(phrase));
  return {
    'search, an absent word': search('quagmire', (turns) => turns.length === 0),
    'search, a rare word': search(rareWordOf(prompt), (turns) => turns.length === 1 && holdsTurn(turns)),
    'search, a common word': search(COMMONEST_WORD, (turns) => turns.length >= Math.min(PAGE_SIZE, sums.turns / 2)),
    'search, a phrase': search(phrase, (turns) => holdsTurn(turns) || turns.length === PAGE_SIZE),
  };
}

export function openQuery(turnId: string, toolCalls: number): Query {
  const isToolCall = (span) => span.kind === 'tool_call' || /^(claude_code\.tool$|execute_tool )/.test(span.name);
  return { path: `turns/${turnId}`, isRight: ({ spans }) => spans.filter(isToolCall).length === toolCalls };
}

/** Cost and tokens for each user and day. The range holds the whole store. */
export function dashboardQuery({ from, to }: Range, sums: Sums): Query {
  const total = (series) => series.flatMap(({ values }) => values.outputTokens).reduce((sum, one) => sum + one, 0);
  return {
    path: `series?from=${from}&to=${to}&step=${DAY}&metric=cost&metric=outputTokens&groupBy=user`,
    isRight: ({ series }) => total(series) === sums.outputTokens,
  };
}

export async function firstTurnOf(collector: Server, sessionId: string) {
  return (await get(collector, `sessions/${sessionId}`)).turns[0];
}
