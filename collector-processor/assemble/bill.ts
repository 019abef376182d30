import type * as Catalogue from '@pydantic/genai-prices';
import { LRUCache } from 'lru-cache';
import { createRequire } from 'node:module';
import type { Tokens } from '../../schema/rollup';
import type { Billed } from '../../schema/turn';
import type { LlmObservation, Usage } from '../vendors/observation';

/** Larger figures are nonsense, and their sums would no longer be exact. */
const MAX_FIGURE = 1e12;
const MAX_COST_USD = 1e6;
/** Catalogue prices change at most by the half hour. */
const PRICE_PERIOD_MS = 30 * 60_000;

let catalogue: typeof Catalogue | undefined;
const estimates = new LRUCache<string, { usd: number | null }>({ max: 50_000 });

export function wholeFigure(value: number | undefined): number | null {
  return value === undefined || !(value <= MAX_FIGURE) ? null : Math.max(0, Math.round(value));
}

function tokensOf(usage: Usage): Tokens | null {
  const tokens = {
    input: wholeFigure(usage.input),
    output: wholeFigure(usage.output),
    cacheRead: wholeFigure(usage.cacheRead),
    cacheWrite: wholeFigure(usage.cacheWrite),
  };
  return (tokens.input ?? tokens.output ?? tokens.cacheRead ?? tokens.cacheWrite) === null ? null : tokens;
}

function lookUpPrice(model: string, usage: Catalogue.Usage, time: number): number | null {
  // Loaded on first use: it takes 70 ms, and agents that report their cost never need it.
  catalogue ??= createRequire(__filename)('@pydantic/genai-prices') as typeof Catalogue;
  try {
    return catalogue.calcPrice(usage, model, { timestamp: new Date(time) })?.total_price || null;
  } catch {
    return null;
  }
}

function estimate(model: string, tokens: Tokens, longWrites: number, time: number): number | null {
  const [read, written] = [tokens.cacheRead ?? 0, tokens.cacheWrite ?? 0];
  const usage = {
    input_tokens: (tokens.input ?? 0) + read + written,
    output_tokens: tokens.output ?? 0,
    cache_read_tokens: read,
    cache_write_tokens: written,
    cache_write_1h_tokens: Math.min(longWrites, written),
  };
  const period = time - (time % PRICE_PERIOD_MS);
  const key = `${model} ${period} ${Object.values(usage).join()}`;
  let known = estimates.get(key);
  if (!known) estimates.set(key, (known = { usd: lookUpPrice(model, usage, period) }));
  return known.usd;
}

/** The vendor's cost where it gives one, else the catalogue's price on that date, else unknown. */
export function bill(call: Pick<LlmObservation, 'model' | 'pricedAs' | 'usage' | 'costUsd'>, time: number): Billed {
  const tokens = call.usage ? tokensOf(call.usage) : null;
  const priced = call.pricedAs ?? call.model;
  const stated = call.costUsd !== undefined && call.costUsd > 0 && call.costUsd < MAX_COST_USD ? call.costUsd : null;
  const usd = stated ?? (tokens && priced ? estimate(priced, tokens, call.usage?.cacheWrite1h ?? 0, time) : null);
  return {
    model: call.model ?? null,
    tokens,
    costUsd: usd === null ? null : Math.round(usd * 1e9) / 1e9,
    costEstimated: stated === null && usd !== null,
  };
}
