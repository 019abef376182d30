import type { Row } from './rows';

export const LINE_HEIGHT = 26;
const FIGURES_HEIGHT = 26;
export const EVIDENCE_HEIGHT = 20;
const INDENT = 14;
/** Deeper rows are indented no further, and their agents say how deep they are. */
export const MAX_INDENT_LEVEL = 10;
/** The share of the width that names take. The time axis has the rest. */
export const NAME_WIDTH = '54%';

export function indentOf(level: number): number {
  return 4 + Math.min(level, MAX_INDENT_LEVEL) * INDENT;
}

export function heightOf({ log, node: { span } }: Row): number {
  if (log || span.kind !== 'agent') return LINE_HEIGHT;
  return LINE_HEIGHT + FIGURES_HEIGHT + (span.attribution === 'native' ? 0 : EVIDENCE_HEIGHT);
}
