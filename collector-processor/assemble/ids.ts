import { hash } from 'node:crypto';

const hex = (text: string, digits: number): string => hash('sha256', text, 'hex').slice(0, digits);

export const SESSION_PREFIX_LENGTH = 12;

/** All turn ids of a session start with this, so the store keeps them together and finds them by range. */
export function sessionPrefix(session: string): string {
  return hex(session, SESSION_PREFIX_LENGTH);
}

export interface Ids {
  turn(key: string): string;
  span(kind: string, key: string): string;
}

/** Ids hash a thing's own key: never its parent, which can change, and never the vendor's trace id. */
export function idsFor(vendor: string, session: string): Ids {
  const scope = `${vendor}\0${session}\0`;
  return {
    turn: (key) => sessionPrefix(session) + hex(scope + key, 20),
    span: (kind, key) => hex(`${scope}${kind}\0${key}`, 16),
  };
}
