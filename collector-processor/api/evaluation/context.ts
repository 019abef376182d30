// Where the tokens went. Vendors count tokens for a call as a whole, so each result's part is an estimate:
// docs/evaluation.md gives the method.
import type { AgentContext, ContextGrowth } from '../../../schema/evaluation';
import { contextSize, TOKEN_KINDS, type Tokens } from '../../../schema/rollup';
import { bill } from '../../assemble/bill';
import type { Run } from '../../evaluate/rules/rule';
import { countWhile, groupBy } from '../../record/collections';
import { textLength } from '../../record/text';

const MAX_RESULTS = 5;
/** Dense text, such as JSON or line numbers. Prose has about four. */
const CHARACTERS_PER_TOKEN = 2;
/** Few enough to stay in a model's lowest price tier. */
const SAMPLE_TOKENS = 10_000;

type Call = Run['llms'][number] & { tokens: Tokens };
type Tool = Run['tools'][number];

interface Addition {
  tool: Tool;
  tokens: number;
  /** The index of the first call that read it. */
  readFrom: number;
}

/** What a call paid for a token that it read from the cache, and for any other. */
function pricesOf({ model, tokens, costUsd, start }: Call): { cached: number; fresh: number } | undefined {
  const listed = (kind: keyof Tokens): number =>
    (tokens[kind] ?? 0) * (bill({ model: model ?? undefined, usage: { [kind]: SAMPLE_TOKENS } }, start).costUsd ?? 0);
  const [input = 0, output = 0, cacheRead = 0, cacheWrite = 0] = TOKEN_KINDS.map(listed);
  const total = input + output + cacheRead + cacheWrite;
  if (costUsd === null || !total) return undefined;
  const perToken = (part: number, count: number): number => (count ? (costUsd * part) / total / count : 0);
  const read = tokens.cacheRead ?? 0;
  return { cached: perToken(cacheRead, read), fresh: perToken(input + cacheWrite, contextSize(tokens) - read) };
}

/** Divides what the context grew by between two calls among the results that came in between. */
function additionsIn(calls: readonly Call[], tools: readonly Tool[]): Addition[] {
  const byNextCall = groupBy(tools, (tool) => countWhile(calls, (call) => call.start <= tool.start));
  return [...byNextCall].flatMap(([readFrom, between]) => {
    const [before, next] = [calls[readFrom - 1], calls[readFrom]];
    if (!before || !next) return [];
    const grown = contextSize(next.tokens) - contextSize(before.tokens) - (before.tokens.output ?? 0);
    const lengths = between.map(({ result, error }) =>
      (result ?? error) ? textLength((result ?? error)!) : undefined,
    );
    const known = lengths.reduce((sum: number, length) => sum + (length ?? 0), 0);
    const unknown = lengths.filter((length) => length === undefined).length;
    // A short result cannot explain a large growth: the rest is the agent's own additions, or results not exported.
    const explained = Math.min(grown, known / CHARACTERS_PER_TOKEN);
    return between.map((tool, i) => {
      const length = lengths[i];
      const tokens = length === undefined ? (grown - explained) / unknown : (explained * length) / (known || 1);
      return { tool, tokens: Math.round(tokens), readFrom };
    });
  });
}

/** A result is read by every later call, until the context shrinks below the size that it brought it to. */
function carry(
  { tool, tokens, readFrom }: Addition,
  calls: readonly Call[],
  prices: ReturnType<typeof pricesOf>[],
): ContextGrowth {
  const reach = contextSize(calls[readFrom]!.tokens);
  let [i, costUsd]: [number, number | null] = [readFrom, 0];
  for (; i < calls.length && contextSize(calls[i]!.tokens) >= reach; i++) {
    // A cache holds the start of a context.
    const cached = Math.min(tokens, Math.max(0, (calls[i]!.tokens.cacheRead ?? 0) - (reach - tokens)));
    const price = prices[i];
    costUsd = price && costUsd !== null ? costUsd + cached * price.cached + (tokens - cached) * price.fresh : null;
  }
  return { spanId: tool.id, tokens, calls: i - readFrom, costUsd };
}

export function contextOf({ agent, llms, tools }: Run): AgentContext {
  const calls = llms.filter((call): call is Call => call.tokens !== null && contextSize(call.tokens) > 0);
  const largest = additionsIn(calls, tools)
    .filter(({ tokens }) => tokens > 0)
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, MAX_RESULTS);
  const prices = largest.length ? calls.map(pricesOf) : [];
  return {
    agentId: agent.id,
    calls: calls.map(({ id, tokens }) => {
      const cached = tokens.cacheRead ?? 0;
      return { spanId: id, cached, fresh: contextSize(tokens) - cached };
    }),
    growth: largest.map((addition) => carry(addition, calls, prices)),
  };
}
