import { useMemo } from 'react';
import { DIMENSION_NAMES, type Dimension, type Filters, type Scope } from '../../schema/figures';
import { useTimeRange, type UrlTimeRange } from '../common/time-range';
import { useUrlState } from '../common/url-state';

/** What the page shows, as its URL says. */
/** A run may have several findings or ratings, so their groups would not add up to the total. */
export const SPEND_GROUPS = DIMENSION_NAMES.filter((name) => name !== 'finding' && name !== 'feedback');

export interface SpendView {
  by: Dimension;
  filters: Filters;
  time: UrlTimeRange;
  scope: Scope & { from: number; to: number };
}

export function useSpendView(): SpendView {
  const [params] = useUrlState();
  const time = useTimeRange();
  return useMemo(() => {
    const by = SPEND_GROUPS.find((name) => name === params.get('by')) ?? 'model';
    const used = DIMENSION_NAMES.filter((name) => params.get(name));
    const filters = Object.fromEntries(used.map((name) => [name, params.getAll(name)]));
    return { by, filters, time, scope: { ...filters, from: time.from, to: time.to } };
  }, [params, time]);
}

/** Tools have no cost or tokens of their own, so a view of them shows their calls. */
export function isOfTools({ by, filters }: SpendView): boolean {
  return by === 'tool' || Boolean(filters.tool);
}
