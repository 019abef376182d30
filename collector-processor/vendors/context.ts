import type { JsonObject } from '../../schema/json';
import type { Context } from '../../schema/turn';
import { MAX_LABEL_LENGTH } from '../record/limits';
import { cutText } from '../record/text';
import { asString } from '../record/values';

/** The resource attributes that say who ran an agent, and where. The first name of each is the one that we set. */
export const CONTEXT_ATTRIBUTES = {
  user: ['user.name', 'user.email', 'enduser.id'],
  team: ['team', 'team.id', 'team.name'],
  repository: ['vcs.repository.name', 'vcs.repository.url.full'],
  branch: ['vcs.ref.head.name'],
} as const satisfies Record<keyof Context, string[]>;

const SOURCES = Object.entries(CONTEXT_ATTRIBUTES) as [keyof Context, readonly string[]][];

export function contextOf(resource: JsonObject): Partial<Context> | undefined {
  let context: Partial<Context> | undefined;
  for (const [field, names] of SOURCES) {
    const value = names.map((name) => asString(resource[name])).find(Boolean);
    if (value) (context ??= {})[field] = cutText(value, MAX_LABEL_LENGTH);
  }
  return context;
}
