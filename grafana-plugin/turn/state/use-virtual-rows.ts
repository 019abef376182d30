import { useVirtualizer, type Virtualizer } from '@tanstack/react-virtual';
import { useCallback, useLayoutEffect, useRef, type RefObject } from 'react';

/** A row that is scrolled to keeps this much of its neighbours in sight. */
const CONTEXT_HEIGHT = 52;

/**
 * Draws only the rows in sight. When rows come or go above them, as in a running turn, those in sight stay put.
 * `heightOf` must be the same function on every render.
 */
export function useVirtualRows<Row extends { id: string }>(
  rows: readonly Row[],
  scroller: RefObject<HTMLElement>,
  heightOf: (row: Row) => number,
): Virtualizer<HTMLElement, Element> {
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]!.id, [rows]),
    estimateSize: (index) => heightOf(rows[index]!),
    overscan: 6,
    scrollPaddingStart: CONTEXT_HEIGHT,
    scrollPaddingEnd: CONTEXT_HEIGHT,
    useFlushSync: false,
  });
  const anchor = useRef<{ rows: readonly Row[]; key: unknown; start: number }>();

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const last = anchor.current;
    if (last && last.rows !== rows && element.scrollTop > 0) {
      const moved = virtualizer.measurementsCache[rows.findIndex((row) => row.id === last.key)];
      if (moved && moved.start !== last.start) element.scrollTop += moved.start - last.start;
    }
    const top = virtualizer.getVirtualItemForOffset(element.scrollTop);
    anchor.current = top && { rows, key: top.key, start: top.start };
  });
  return virtualizer;
}
