import type { BadgeProps } from '@grafana/ui';
import type { ReactElement } from 'react';
import type { Status } from '../../schema/turn';
import { Chip } from './Chip';

const BADGES: Record<Status, Partial<BadgeProps> & { text: string }> = {
  ok: { text: 'Done', color: 'green', icon: 'check' },
  running: { text: 'Running', color: 'blue', icon: 'sync' },
  error: { text: 'Failed', color: 'red', icon: 'exclamation-circle' },
  denied: { text: 'Denied', color: 'red', icon: 'ban' },
  interrupted: { text: 'Interrupted', color: 'orange', icon: 'pause' },
  cancelled: { text: 'Cancelled', icon: 'times' },
  abandoned: {
    text: 'Abandoned',
    color: 'orange',
    icon: 'hourglass',
    title: 'It went quiet and never reported an end',
  },
  unknown: { text: 'Ended', icon: 'question-circle', title: 'The agent did not say how it ended' },
};

export function statusLabel(status: Status): string {
  return BADGES[status].text;
}

export function StatusBadge({ status }: { status: Status }): ReactElement {
  return <Chip {...BADGES[status]} />;
}
