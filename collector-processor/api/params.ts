// Reads query parameters. A bad one is refused with its name.
import { MAX_PAGE_SIZE, TURN_FILTERS, type TurnFilters } from '../../schema/api';
import { asArray, asNumber, parseEmbedded } from '../record/values';
import { Refusal } from '../receive/refusal';
import type { After } from '../store/turn-lists';

const DEFAULT_PAGE_SIZE = 50;
const MAX_SEARCH_LENGTH = 1000;

export function numberParam(query: URLSearchParams, name: string, fallback: number): number {
  const value = query.get(name) ? asNumber(query.get(name)) : fallback;
  if (value === undefined) throw new Refusal(400, `"${name}" must be a number.`);
  return value;
}

export function flagParam(query: URLSearchParams, name: string): boolean {
  return ['true', '1'].includes(query.get(name) ?? '');
}

export function choicesParam<Choice extends string>(
  query: URLSearchParams,
  name: string,
  choices: readonly Choice[],
): Choice[] {
  const values = query.getAll(name).filter(Boolean) as Choice[];
  if (values.some((value) => !choices.includes(value)))
    throw new Refusal(400, `"${name}" must be one of: ${choices.join(', ')}.`);
  return values;
}

export function searchParam(query: URLSearchParams): string {
  const text = query.get('q')?.trim() ?? '';
  if (text.length > MAX_SEARCH_LENGTH) throw new Refusal(400, `"q" is longer than ${MAX_SEARCH_LENGTH} characters.`);
  return text;
}

/** Without them, all time. */
export function rangeParams(query: URLSearchParams): { from: number; to: number } {
  return { from: numberParam(query, 'from', 0), to: numberParam(query, 'to', Number.MAX_SAFE_INTEGER) };
}

export function filterParams(query: URLSearchParams): TurnFilters {
  return Object.fromEntries(TURN_FILTERS.map((name) => [name, query.getAll(name).filter(Boolean)]));
}

export function pageParams(query: URLSearchParams): { limit: number; after?: After } {
  const limit = numberParam(query, 'limit', DEFAULT_PAGE_SIZE);
  if (!Number.isInteger(limit) || limit < 1) throw new Refusal(400, '"limit" must be a whole number from 1.');
  const cursor = query.get('cursor');
  const [value, id] = asArray(parseEmbedded(Buffer.from(cursor ?? '', 'base64url').toString())) ?? [];
  const after: After | undefined = typeof value === 'number' && typeof id === 'string' ? [value, id] : undefined;
  if (cursor && !after) throw new Refusal(400, '"cursor" must be the "next" of an earlier reply.');
  return { limit: Math.min(limit, MAX_PAGE_SIZE), after };
}

/** Takes a page that was read with one row to spare, which shows whether there is another. */
export function paged<Item>(rows: [Item, After][], limit: number): { items: Item[]; next: string | null } {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows.slice(0, limit).map(([item]) => item),
    next: last ? Buffer.from(JSON.stringify(last[1])).toString('base64url') : null,
  };
}
