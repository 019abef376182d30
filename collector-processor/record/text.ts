import { hash } from 'node:crypto';
import type { Json } from '../../schema/json';

/** Names a stored text by its content: equal texts have equal references. */
export type TextRef = string & { readonly textRef: unique symbol };

/** Stores a text and returns its reference. Anything but a string is stored as JSON; null and undefined are not stored. */
export type KeepText = (value: Json | undefined) => TextRef | undefined;

const DIGEST_LENGTH = 11;

/** 66 bits of SHA-256. */
export function digest(content: string): string {
  return hash('sha256', content, 'base64url').slice(0, DIGEST_LENGTH);
}

export function textRef(text: string): TextRef {
  return (digest(text) + text.length.toString(36)) as TextRef;
}

/** The length of the text in UTF-16 units, known even after retention has dropped it. */
export function textLength(ref: TextRef): number {
  return parseInt(ref.slice(DIGEST_LENGTH), 36);
}

/** At most `length` UTF-16 units, never ending in half a character. */
export function cutText(text: string, length: number): string {
  if (text.length <= length) return text;
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return text.slice(0, splitsPair ? length - 1 : length);
}
