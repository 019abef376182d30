import { diffLines } from 'diff';
import { isObject, parseArguments } from './arguments';

export interface DiffLine {
  change: 'added' | 'removed' | 'same' | 'heading';
  text: string;
}

/** Texts that differ by more lines than this are shown as one removal and one addition: diffing them is quadratic. */
const MAX_EDIT_LENGTH = 500;

const PATCH_START = /^\s*(\*\*\* Begin Patch|diff --git |--- .*\n\+\+\+ )/;
const PATCH_HEADING = /^(\*\*\* |@@|diff --git |--- |\+\+\+ )/;
const PATCH_MARKS: Record<string, DiffLine['change']> = { '+': 'added', '-': 'removed', ' ': 'same' };

function linesOf(text: string, change: DiffLine['change']): DiffLine[] {
  const lines = text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : [];
  return lines.map((line) => ({ change, text: line }));
}

function patchLines(patch: string): DiffLine[] {
  return linesOf(patch, 'same')
    .filter(({ text }) => !/^\*\*\* (Begin|End) Patch/.test(text))
    .map(({ text }) => {
      const change = PATCH_MARKS[text.charAt(0)];
      if (PATCH_HEADING.test(text)) return { change: 'heading', text };
      return change ? { change, text: text.slice(1) } : { change: 'same', text };
    });
}

function replacementLines(edit: unknown): DiffLine[] {
  if (!isObject(edit)) return [];
  const [before, after] = [edit.old_string ?? edit.oldString, edit.new_string ?? edit.newString];
  if (typeof before !== 'string' || typeof after !== 'string') return [];
  const changes = diffLines(before, after, { maxEditLength: MAX_EDIT_LENGTH, ignoreNewlineAtEof: true });
  return (
    changes?.flatMap(({ value, added, removed }) => linesOf(value, added ? 'added' : removed ? 'removed' : 'same')) ??
    linesOf(before, 'removed').concat(linesOf(after, 'added'))
  );
}

/** The change that a tool's input asks for: a patch, replacements or a file's new content. Empty if it is no edit. */
export function diffOf(input: string, writesFile: boolean): DiffLine[] {
  const values = parseArguments(input);
  const patch = (isObject(values) ? Object.values(values) : [values]).find(
    (value): value is string => typeof value === 'string' && PATCH_START.test(value),
  );
  if (!isObject(values)) return patch ? patchLines(patch) : [];

  const edits = (Array.isArray(values.edits) ? values.edits : [values]).map(replacementLines);
  const replaced = edits.flatMap((lines, i) =>
    i > 0 && lines.length ? [{ change: 'heading' as const, text: '⋯' }, ...lines] : lines,
  );
  if (replaced.length) return replaced;
  if (writesFile && typeof values.content === 'string') return linesOf(values.content, 'added');
  return patch ? patchLines(patch) : [];
}
