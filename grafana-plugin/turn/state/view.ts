/**
 * All that a reader can change about a view, under the names that it has in the URL. Every value is text, so that
 * memoised work survives a change of any other; `''` is the default, and a list has one item a line.
 */
export const DEFAULT_VIEW = {
  tab: '',
  /** The selected row. */
  span: '',
  /** Subagent types. */
  focus: '',
  /** `collapsed` folds every agent below the root. */
  agents: '',
  /** Rows that are folded, or unfolded, against that default. */
  toggled: '',
  find: '',
  /** `from-to`, in milliseconds from the root's start. */
  zoom: '',
  /** `inline` puts log lines in the waterfall. */
  logs: '',
  /** `shown` includes housekeeping lines. */
  noise: '',
  logAgent: '',
  logLevel: '',
  logText: '',
  /** The cursors that led to the present page of logs. */
  logPage: '',
};

export type View = typeof DEFAULT_VIEW;

/** `push` makes the change a step that Back undoes. `replace` rewrites the present step at once. */
export type ChangeView = (change: Partial<View>, history?: 'push' | 'replace') => void;

export function listOf(value: string): string[] {
  return value ? value.split('\n') : [];
}

export function fromList(items: Iterable<string>): string {
  return [...items].join('\n');
}

/** Adds each item that the list lacks, and removes each that it has. */
export function toggleIn(value: string, items: Iterable<string>): string {
  const set = new Set(listOf(value));
  for (const item of items) if (!set.delete(item)) set.add(item);
  return fromList(set);
}
