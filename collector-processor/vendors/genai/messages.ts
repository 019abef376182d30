// Finds the prompt and the reply among the several ways in which senders write messages.
import type { Json, JsonObject } from '../../../schema/json';
import { asArray, asObject, asString, parseEmbedded } from '../../record/values';

/** OpenInference and OpenLLMetry flatten a list of messages into one attribute for each field. */
const FLATTENED = {
  user: ['llm.input_messages.#.message', 'gen_ai.prompt.#'],
  assistant: ['llm.output_messages.#.message', 'gen_ai.completion.#'],
};
const LISTED = { user: 'gen_ai.input.messages', assistant: 'gen_ai.output.messages' };

function textOf(message: JsonObject): string | undefined {
  const content = message.parts ?? message.content;
  if (typeof content === 'string') return asString(content);
  const parts = (asArray(content) ?? []).map(asObject).filter((part) => part?.type === 'text');
  return asString(parts.map((part) => asString(part?.content ?? part?.text) ?? '').join('\n'));
}

function lastListed(value: Json | undefined, role: string): string | undefined {
  const messages = asArray(parseEmbedded(value));
  if (!messages) return asString(value);
  for (const item of messages.toReversed()) {
    const message = asObject(item);
    const text = message && (message.role ?? role) === role ? textOf(message) : undefined;
    if (text) return text;
  }
  return undefined;
}

function lastFlattened(attributes: JsonObject, pattern: string, role: string): string | undefined {
  let last: string | undefined;
  for (let i = 0; ; i++) {
    const prefix = pattern.replace('#', String(i));
    if (attributes[`${prefix}.role`] === undefined) return last;
    if (attributes[`${prefix}.role`] !== role) continue;
    last = asString(attributes[`${prefix}.content`] ?? attributes[`${prefix}.contents.0.message_content.text`]) ?? last;
  }
}

/** The text of the last message in that role. */
export function lastMessage(attributes: JsonObject, role: 'user' | 'assistant'): string | undefined {
  const flattened = FLATTENED[role].map((pattern) => lastFlattened(attributes, pattern, role));
  return lastListed(attributes[LISTED[role]], role) ?? flattened.find(Boolean);
}
