import type { Json, JsonObject } from '../../schema/json';
import { MAX_NESTING, nestsDeeperThan } from '../record/limits';
import { parseEmbedded } from '../record/values';
import { JOIN_KEY, MASK, mayHoldSecret, MEASURE_NAME, RULES, SECRET_NAME, type Replacer } from './patterns';

/** JSON in a string in JSON, and so on. Anything deeper is masked as plain text. */
const MAX_EMBEDDINGS = 4;

const PIECES_AT_ONCE = 10_000;

/** `String.replace` holds all matches at once, and a text of millions would exhaust the heap. */
function replaceEach(text: string, pattern: RegExp, replace: Replacer): string {
  if (text.search(pattern) < 0) return text;
  const pieces: string[] = [];
  let [done, from] = ['', 0];
  for (const match of text.matchAll(pattern)) {
    pieces.push(text.slice(from, match.index), replace(match[0], ...match.slice(1)));
    from = match.index + match[0].length;
    if (pieces.length >= PIECES_AT_ONCE) done += pieces.splice(0).join('');
  }
  return done + pieces.join('') + text.slice(from);
}

/** Masks secrets in values, never in bytes, so that JSON stays JSON. */
export class Redactor {
  /** `custom` are the user's own patterns, with the global flag. */
  constructor(private readonly custom: readonly RegExp[] = []) {}

  /** A quick test on serialised JSON. If it is false, `mask` would change nothing. */
  mayChange(json: string): boolean {
    return this.custom.length > 0 || mayHoldSecret(json);
  }

  /** Returns the same object where nothing was masked, and never changes its argument. */
  mask<Value extends Json | undefined>(value: Value): Value {
    return this.maskValue(value, 0) as Value;
  }

  private maskValue(value: Json | undefined, embeddings: number): Json | undefined {
    if (typeof value === 'string') return this.maskText(value, embeddings);
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) {
      const items = value.map((item) => this.maskValue(item, embeddings) as Json);
      return items.some((item, i) => item !== value[i]) ? items : value;
    }
    const fields = Object.entries(value);
    let changed = false;
    for (const field of fields) {
      const [key, before] = field;
      field[0] = this.maskText(key, MAX_EMBEDDINGS);
      field[1] = this.maskField(key, before, value, embeddings);
      changed ||= field[0] !== key || field[1] !== before;
    }
    return changed ? Object.fromEntries(fields) : value;
  }

  private maskField(key: string, value: Json | undefined, owner: JsonObject, embeddings: number): Json | undefined {
    if (typeof value === 'string' && JOIN_KEY.test(key)) return value;
    // Lists of variables and headers are often written as `{name, value}`.
    const name = key === 'value' ? (owner.name ?? owner.key) : key;
    const isSecret = typeof name === 'string' && SECRET_NAME.test(name) && !MEASURE_NAME.test(name);
    if (!isSecret) return this.maskValue(value, embeddings);
    const hide = (item: Json | undefined): Json | undefined =>
      (typeof item === 'string' && item !== '') || typeof item === 'number' ? MASK : this.maskValue(item, embeddings);
    return Array.isArray(value) ? (value.map(hide) as Json[]) : hide(value);
  }

  private maskText(text: string, embeddings: number): string {
    if (!this.mayChange(text)) return text;
    const embedded = embeddings < MAX_EMBEDDINGS && /^\s{0,8}[[{]/.test(text) ? parseEmbedded(text) : undefined;
    if (embedded !== undefined && !nestsDeeperThan(embedded, MAX_NESTING)) {
      const masked = this.maskValue(embedded, embeddings + 1);
      return masked === embedded ? text : JSON.stringify(masked);
    }
    let masked = text;
    for (const [pattern, replace] of RULES) masked = replaceEach(masked, pattern, replace);
    for (const pattern of this.custom) masked = replaceEach(masked, pattern, (match) => match && MASK);
    return masked;
  }
}
