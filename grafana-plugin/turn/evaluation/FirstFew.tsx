import { Button } from '@grafana/ui';
import { useState, type ReactElement, type ReactNode } from 'react';
import { formatCount } from '../../../schema/format';

const STEP = 50;

interface Props<Item> {
  items: readonly Item[];
  count: number;
  /** What the shown items stand in, if they need something. */
  around?: (shown: ReactNode) => ReactNode;
  children: (item: Item, index: number) => ReactNode;
}

/** The start of a list that may be very long, with a button for more. */
export function FirstFew<Item>({ items, count, around = (shown) => shown, children }: Props<Item>): ReactElement {
  const [shown, setShown] = useState(count);
  return (
    <>
      {around(items.slice(0, shown).map(children))}
      {items.length > shown && (
        <div>
          <Button size="sm" fill="text" icon="angle-down" onClick={() => setShown(shown + STEP)}>
            Show more ({formatCount(items.length - shown)} left)
          </Button>
        </div>
      )}
    </>
  );
}
