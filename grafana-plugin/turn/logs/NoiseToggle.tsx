import { Button } from '@grafana/ui';
import type { ReactElement } from 'react';
import { plural } from '../../../schema/format';
import { useTurn } from '../state/context';

export function NoiseToggle({ count }: { count: number }): ReactElement | null {
  const { view, changeView } = useTurn();
  if (!count) return null;
  return (
    <Button size="sm" fill="text" onClick={() => changeView({ noise: view.noise ? '' : 'shown', logPage: '' })}>
      {`${view.noise ? 'Hide' : 'Show'} ${plural(count, 'housekeeping line')}`}
    </Button>
  );
}
