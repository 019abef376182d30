import type { Virtualizer } from '@tanstack/react-virtual';
import type { ReactElement, ReactNode } from 'react';

interface Props<Row> {
  virtualizer: Virtualizer<HTMLElement, Element>;
  rows: readonly Row[];
  children: (row: Row) => ReactNode;
}

/** A list whose items are as tall as their content. */
export function VirtualItems<Row>({ virtualizer, rows, children }: Props<Row>): ReactElement {
  const items = virtualizer.getVirtualItems();
  return (
    <div
      role="list"
      style={{ height: virtualizer.getTotalSize(), paddingTop: items[0]?.start, overflowAnchor: 'none' }}
    >
      {items.map(({ key, index }) => (
        <div
          key={key}
          ref={virtualizer.measureElement}
          data-index={index}
          role="listitem"
          aria-posinset={index + 1}
          aria-setsize={rows.length}
        >
          {children(rows[index]!)}
        </div>
      ))}
    </div>
  );
}
