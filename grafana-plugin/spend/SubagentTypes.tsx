import { Stack, Text, TextLink } from '@grafana/ui';
import type { ReactElement } from 'react';
import { MAX_PAGE_SIZE } from '../../schema/api';
import { groupLabel, type Dimension, type FiguresReply, type FiguresRow, type Metric } from '../../schema/figures';
import { useQuery } from '../common/api';
import { turnsPath } from '../common/links';
import { VendorPill } from '../common/vendors';
import { tableCsv } from './csv';
import { neededFor } from './figures';
import { FiguresTable } from './FiguresTable';
import { Section } from './Section';
import type { SpendView } from './view';

const GROUP_BY: Dimension[] = ['agent', 'vendor'];
const OF_RUNS: Metric[] = ['runs', 'errorRate', 'costP50', 'costP95', 'durationP50', 'durationP95'];

export function SubagentTypes({ view: { scope, filters, time } }: { view: SpendView }): ReactElement {
  const { role, agent, tool, ...ofTurns } = filters;
  const shown: Metric[] = tool ? OF_RUNS : ['cost', ...OF_RUNS];
  const metric = neededFor(shown);
  const params = { ...scope, role: 'subagent', metric, groupBy: GROUP_BY, limit: MAX_PAGE_SIZE };
  const query = useQuery<FiguresReply>('figures', params);

  function name(row: FiguresRow): ReactElement {
    const [type, vendor] = row.keys ?? [];
    if (!type || !vendor) return <>{groupLabel(row)}</>;
    return (
      <Stack alignItems="center" wrap="wrap">
        <TextLink inline={false} href={turnsPath({ ...ofTurns, vendor: [vendor], subagentType: [type], ...time.raw })}>
          {type}
        </TextLink>
        <VendorPill vendor={vendor} />
      </Stack>
    );
  }

  return (
    <Section
      title="Subagent types"
      query={query}
      csv={['subagent-types', ({ rows }) => tableCsv(rows, GROUP_BY, metric)]}
    >
      {({ rows }) => (
        <>
          {rows.length > 0 && <FiguresTable heading="Type" rows={rows} metrics={shown} name={name} />}
          <Text color="secondary" variant="bodySmall">
            {rows.length
              ? 'The error rate is the share of runs that failed or had a failed call. Medians and p95 are of runs that ended, and a run’s cost leaves out the subagents that it launched.'
              : 'No subagent ran in this time.'}
          </Text>
        </>
      )}
    </Section>
  );
}
