// The counting rules. Every view takes its numbers from here.
import type { Billed, Outcome, TreeSpan } from './turn';

/** `input` excludes cached tokens, and `output` includes reasoning. */
export interface Tokens {
  input: number | null;
  output: number | null;
  cacheRead: number | null;
  cacheWrite: number | null;
}

export const TOKEN_KINDS = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;

export interface Rollup {
  /** Calls that returned usage. Null when the agent made calls and exported none. */
  llmCalls: number | null;
  toolCalls: number;
  toolErrors: number;
  apiErrors: number;
  /** `toolErrors` and `apiErrors` added. */
  errors: number;
  tokens: Tokens;
  costUsd: number | null;
  /** Some of the cost comes from the price catalogue. */
  costEstimated: boolean;
  /** Some calls have no price, so the cost is a lower bound. */
  costPartial: boolean;
  /** Some usage is missing, so calls, tokens and cost are lower bounds. */
  partial: boolean;
}

/** Calls with no known usage. It is also the identity of `addRollups`, but for `partial`. */
export function unknownRollup(): Rollup {
  return {
    llmCalls: null,
    toolCalls: 0,
    toolErrors: 0,
    apiErrors: 0,
    errors: 0,
    tokens: { input: null, output: null, cacheRead: null, cacheWrite: null },
    costUsd: null,
    costEstimated: false,
    costPartial: false,
    partial: false,
  };
}

/** The sum of the known parts, or null if there are none. */
export function addKnown(a: number | null, b: number | null): number | null {
  return a === null ? b : b === null ? a : a + b;
}

/** Dollars are added as whole nano-dollars, so that the order of adding cannot change a sum. */
export function addCosts(a: number | null, b: number | null): number | null {
  if (a === null || b === null) return a ?? b;
  return (Math.round(a * 1e9) + Math.round(b * 1e9)) / 1e9;
}

function addTokens(a: Tokens, b: Tokens): Tokens {
  return {
    input: addKnown(a.input, b.input),
    output: addKnown(a.output, b.output),
    cacheRead: addKnown(a.cacheRead, b.cacheRead),
    cacheWrite: addKnown(a.cacheWrite, b.cacheWrite),
  };
}

export function totalTokens({ input, output, cacheRead, cacheWrite }: Tokens): number | null {
  return addKnown(addKnown(input, output), addKnown(cacheRead, cacheWrite));
}

/** All that a model call read, cached or not. */
export function contextSize({ input, cacheRead, cacheWrite }: Tokens): number {
  return (input ?? 0) + (cacheRead ?? 0) + (cacheWrite ?? 0);
}

export function addRollups(a: Rollup, b: Rollup): Rollup {
  const oneLacksTokens = (totalTokens(a.tokens) === null) !== (totalTokens(b.tokens) === null);
  return {
    llmCalls: addKnown(a.llmCalls, b.llmCalls),
    toolCalls: a.toolCalls + b.toolCalls,
    toolErrors: a.toolErrors + b.toolErrors,
    apiErrors: a.apiErrors + b.apiErrors,
    errors: a.errors + b.errors,
    tokens: addTokens(a.tokens, b.tokens),
    costUsd: addCosts(a.costUsd, b.costUsd),
    costEstimated: a.costEstimated || b.costEstimated,
    costPartial: a.costPartial || b.costPartial || (a.costUsd === null) !== (b.costUsd === null),
    partial: a.partial || b.partial || oneLacksTokens,
  };
}

export function isToolError(outcome: Outcome): boolean {
  return outcome === 'error' || outcome === 'denied' || outcome === 'interrupted';
}

/** How many errors a row adds to its agent's rollup. */
export function errorsIn(span: TreeSpan<unknown>): number {
  if (span.kind === 'llm_call') return span.failedAttempts;
  return Number(span.kind === 'tool_call' && !span.placeholder && isToolError(span.outcome));
}

/** A model call that ended well and yet has no usage. One that failed or was cut off may rightly have none. */
export function lacksUsage(span: TreeSpan<unknown>): boolean {
  return span.kind === 'llm_call' && !span.tokens && (span.outcome === 'ok' || span.outcome === 'unknown');
}

/** Sums one agent's own calls. `whole` is usage that was reported for the run in place of its model calls. */
export function rollUp(calls: readonly TreeSpan<unknown>[], whole?: Billed): Rollup {
  const rollup = unknownRollup();
  const bills: Billed[] = whole ? [whole] : [];
  for (const call of calls) {
    if (call.kind === 'llm_call') {
      rollup.llmCalls = (rollup.llmCalls ?? 0) + Number(call.tokens !== null);
      rollup.apiErrors += errorsIn(call);
      rollup.partial ||= lacksUsage(call);
      if (call.tokens || call.costUsd !== null) bills.push(call);
    } else if (call.kind === 'tool_call' && !call.placeholder) {
      rollup.toolCalls++;
      rollup.toolErrors += errorsIn(call);
    }
  }
  rollup.errors = rollup.toolErrors + rollup.apiErrors;
  if (whole) rollup.llmCalls = null;

  for (const { tokens, costUsd, costEstimated } of bills) {
    if (tokens) rollup.tokens = addTokens(rollup.tokens, tokens);
    rollup.costUsd = addCosts(rollup.costUsd, costUsd);
    rollup.costEstimated ||= costEstimated;
  }
  rollup.costPartial = rollup.costUsd !== null && bills.some((bill) => bill.costUsd === null);
  const onlyFailures = rollup.llmCalls === 0 && !rollup.partial && !bills.length;
  return onlyFailures ? usedNothing(rollup) : rollup;
}

/** The rollup of an agent that is known to have used no tokens. */
export function usedNothing(rollup: Rollup): Rollup {
  return { ...rollup, llmCalls: 0, tokens: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }, costUsd: 0 };
}
