import { dateTimeFormat } from '@grafana/data';
import { Button, Stack, Text } from '@grafana/ui';
import { useEffect, type ReactElement } from 'react';
import { TURN_FILTERS, type TurnsReply } from '../../schema/api';
import { useQuery } from '../common/api';
import { Empty, ErrorState, Loading } from '../common/states';
import { useTimeRange } from '../common/time-range';
import { useUrlState } from '../common/url-state';
import { ConnectAgent } from './ConnectAgent';
import { narrow, REFRESH_MS } from './list-query';

const NARROWING = [...TURN_FILTERS, 'q', 'hasErrors', 'cursor'];
const DAY_MS = 86_400_000;

/** The relative range that reaches 30 days past `time`. */
function reaching(time: number): { from: string; to: string } {
  return { from: `now-${Math.max(0, Math.ceil((Date.now() - time) / DAY_MS)) + 30}d`, to: 'now' };
}

/** Says why a list is empty: the store, the time range or the filters. */
export function NothingListed({ noun, reloadList }: { noun: string; reloadList: () => void }): ReactElement {
  const [params] = useUrlState();
  const { from, timeZone } = useTimeRange();
  const { data, error, reload } = useQuery<TurnsReply>('turns', { from: 0, limit: 1 }, { refreshMs: REFRESH_MS });
  const latest = data?.turns[0]?.start;
  const filtered = NARROWING.some((name) => params.has(name));

  useEffect(() => {
    if (latest !== undefined) reloadList();
  }, [latest, reloadList]);

  // Nobody chose this range, so it widens to what there is.
  const widen = latest !== undefined && latest < from && !params.has('from');
  useEffect(() => {
    if (widen) narrow(reaching(latest), { replace: true });
  }, [widen, latest]);

  if (!data || widen) return error ? <ErrorState error={error} onRetry={reload} /> : <Loading />;
  if (latest === undefined) return <ConnectAgent />;
  return (
    <Empty title={filtered ? `No ${noun} match in this time range` : `No ${noun} in this time range`}>
      <Text color="secondary">The latest turn started at {dateTimeFormat(latest, { timeZone })}.</Text>
      <Stack>
        {filtered && (
          <Button onClick={() => narrow(Object.fromEntries(NARROWING.map((name) => [name, null])))}>
            Clear filters
          </Button>
        )}
        <Button variant="secondary" onClick={() => narrow(filtered ? { from: 0, to: 'now' } : reaching(latest))}>
          {filtered ? 'Search all time' : 'Show the latest'}
        </Button>
      </Stack>
    </Empty>
  );
}
