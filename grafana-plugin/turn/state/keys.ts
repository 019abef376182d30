import { useEffect, useRef, type RefObject } from 'react';

/** Every shortcut. The help dialog is drawn from this table. */
export const SHORTCUTS = {
  nextRow: { keys: ['j', 'ArrowDown'], does: 'Next row' },
  previousRow: { keys: ['k', 'ArrowUp'], does: 'Previous row' },
  firstRow: { keys: ['Home'], does: 'First row' },
  lastRow: { keys: ['End'], does: 'Last row' },
  collapse: { keys: ['ArrowLeft'], does: 'Collapse the row, or go to its parent' },
  expand: { keys: ['ArrowRight'], does: 'Expand the row, or go to its first child' },
  nextError: { keys: ['n'], does: 'Next error, opening whatever hides it' },
  previousError: { keys: ['p'], does: 'Previous error' },
  openAgent: { keys: ['o'], does: "Open the row's subagent as a trace" },
  find: { keys: ['/'], does: 'Find; Enter and Shift+Enter step through the matches' },
  zoomIn: { keys: ['+', '='], does: 'Zoom in; or drag across the time axis' },
  zoomOut: { keys: ['-'], does: 'Zoom out' },
  zoomToRow: { keys: ['z'], does: 'Zoom to the row' },
  resetZoom: { keys: ['0'], does: 'Show all the time' },
  panLeft: { keys: ['['], does: 'Pan to earlier' },
  panRight: { keys: [']'], does: 'Pan to later' },
  leave: { keys: ['Escape'], does: "Leave a drill-in; on a turn, close the span's detail" },
  help: { keys: ['?'], does: 'This help' },
} satisfies Record<string, { keys: string[]; does: string }>;

export type Shortcut = keyof typeof SHORTCUTS;
export type KeyHandlers = Partial<Record<Shortcut, () => void>>;

const SHORTCUT_OF = new Map(
  Object.entries(SHORTCUTS).flatMap(([name, { keys }]) => keys.map((key) => [key, name as Shortcut])),
);

const TAKES_ALL_KEYS =
  'input:not([type=checkbox]), textarea, select, [contenteditable=true], [role=dialog], [role=menu], [role=listbox]';
/** Arrows, Home and End scroll whatever else has the focus. */
const MOVES_FOCUS = /^(Arrow|Home|End)/;

function shortcutOf(event: KeyboardEvent): Shortcut | undefined {
  const { target, key } = event;
  // AltGr, which types brackets on many keyboards, can arrive as Ctrl and Alt.
  const modified = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph');
  if (modified || !(target instanceof Element) || target.closest(TAKES_ALL_KEYS)) return undefined;
  if (MOVES_FOCUS.test(key) && target !== document.body && !target.closest('[role=tree]')) return undefined;
  return SHORTCUT_OF.get(key);
}

/** Listens on the whole page, or only `inside` an element. A key that is handled never reaches Grafana's own shortcuts. */
export function useKeys(handlers: KeyHandlers, inside?: RefObject<HTMLElement>): void {
  const latest = useRef(handlers);
  latest.current = handlers;
  useEffect(() => {
    const listening = new AbortController();
    const onKey = (event: Event): void => {
      const shortcut = event instanceof KeyboardEvent && shortcutOf(event);
      const handler = shortcut && latest.current[shortcut];
      if (!handler) return;
      event.preventDefault();
      event.stopPropagation();
      handler();
    };
    (inside?.current ?? window).addEventListener('keydown', onKey, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, [inside]);
}
