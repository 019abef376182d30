import type { Json, JsonObject } from '../../schema/json';
import { MAX_STRING_LENGTH } from '../record/limits';
import { cutText } from '../record/text';
import type { Redactor } from './redactor';

function tidyText(text: string): string {
  const whole = text.toWellFormed();
  if (whole.length <= MAX_STRING_LENGTH) return whole;
  return `${cutText(whole, MAX_STRING_LENGTH)}… [cut by Turntree: ${whole.length} characters]`;
}

function tidy(value: Json | undefined): Json | undefined {
  if (typeof value === 'string') return tidyText(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(tidy) as Json[];
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [tidyText(key), tidy(item)]));
}

/** Makes an object fit to store: secrets masked, overlong strings cut, half characters replaced. Gives its JSON too. */
export function sanitise<Value extends object>(raw: Value, redactor: Redactor): { value: Value; json: string } {
  const json = JSON.stringify(raw);
  let value = raw as JsonObject;
  if (redactor.mayChange(json)) value = redactor.mask(value);
  // JSON.stringify writes half a surrogate pair, and nothing else, as `\ud…`.
  if (json.length > MAX_STRING_LENGTH || json.includes('\\ud')) value = tidy(value) as JsonObject;
  return { value: value as Value, json: value === raw ? json : JSON.stringify(value) };
}
