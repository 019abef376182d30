import type { JsonObject } from '../../../schema/json';
import { asCount, asNumber } from '../../record/values';
import { withoutCachedInput } from '../cached-input';
import type { Usage } from '../observation';

const TOKEN_ATTRIBUTES = {
  input: ['gen_ai.usage.input_tokens', 'gen_ai.usage.prompt_tokens', 'llm.token_count.prompt'],
  output: ['gen_ai.usage.output_tokens', 'gen_ai.usage.completion_tokens', 'llm.token_count.completion'],
  cacheRead: [
    'gen_ai.usage.cache_read.input_tokens',
    'gen_ai.usage.cache_read_input_tokens',
    'llm.token_count.prompt_details.cache_read',
  ],
  cacheWrite: [
    'gen_ai.usage.cache_write.input_tokens',
    'gen_ai.usage.cache_creation.input_tokens',
    'gen_ai.usage.cache_creation_input_tokens',
    'llm.token_count.prompt_details.cache_write',
  ],
};
/** In dollars. Copilot's own `cost` counts premium requests, so it is not among them. */
const COST_ATTRIBUTES = ['gen_ai.usage.cost', 'llm.cost.total', 'operation.cost'];

/** The first of several attributes that reads as wanted. */
export function firstOf<Value>(
  attributes: JsonObject,
  names: readonly string[],
  read: (value: unknown) => Value | undefined,
): Value | undefined {
  for (const name of names) {
    const value = read(attributes[name]);
    if (value !== undefined) return value;
  }
  return undefined;
}

export function usageOf(attributes: JsonObject): Usage | undefined {
  const count = (kind: keyof typeof TOKEN_ATTRIBUTES): number | undefined =>
    firstOf(attributes, TOKEN_ATTRIBUTES[kind], asCount);
  return withoutCachedInput({
    input: count('input'),
    output: count('output'),
    cacheRead: count('cacheRead'),
    cacheWrite: count('cacheWrite'),
  });
}

export function costOf(attributes: JsonObject): number | undefined {
  return firstOf(attributes, COST_ATTRIBUTES, asNumber);
}
