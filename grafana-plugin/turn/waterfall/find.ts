import { TEXT_FIELDS, type TextField } from '../../../schema/turn';
import { spanExcerpt, spanTitle } from '../model/labels';
import type { Node, ShownSpan } from '../model/scope';

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The nodes whose name or loaded text holds `text`, in any case. */
export function findIn(nodes: readonly Node[], text: string): Node[] {
  const wanted = text.trim();
  if (!wanted) return [];
  // Arguments are JSON, in which quotes and backslashes are escaped.
  const pattern = new RegExp(`${escaped(wanted)}|${escaped(JSON.stringify(wanted).slice(1, -1))}`, 'i');
  const matches = (span: ShownSpan): boolean => {
    const texts: Partial<Record<TextField, string | null>> = span;
    const title = spanTitle(span);
    // A row reads `Bash npm test`, so that may be typed too.
    const row = wanted.toLowerCase().startsWith(`${title.toLowerCase()} `) ? `${title} ${spanExcerpt(span)}` : title;
    return pattern.test(row) || TEXT_FIELDS.some((field) => pattern.test(texts[field] ?? ''));
  };
  return nodes.filter(({ span }) => span.id === wanted || span.nativeId === wanted || matches(span));
}
