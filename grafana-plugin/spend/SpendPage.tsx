import { PluginPage } from '@grafana/runtime';
import { Combobox, InlineField, Stack, Text } from '@grafana/ui';
import type { ReactElement } from 'react';
import { DIMENSION_NAMES, DIMENSIONS, METRICS, type FiguresReply, type Metric } from '../../schema/figures';
import { useApi, useQuery } from '../common/api';
import { DimensionFilters } from '../common/DimensionFilters';
import { Empty, ErrorState, Loading } from '../common/states';
import { TimePicker } from '../common/time-range';
import { updateUrl } from '../common/url-state';
import { Breakdown } from './Breakdown';
import { Figure, neededFor } from './figures';
import { OverTime } from './OverTime';
import { SubagentTypes } from './SubagentTypes';
import { SPEND_GROUPS, useSpendView, type SpendView } from './view';

const GROUPINGS = SPEND_GROUPS.map((value) => ({ value, label: DIMENSIONS[value] }));
const NO_FILTERS = Object.fromEntries(DIMENSION_NAMES.map((name) => [name, null]));

/** A tool call has no model, and a model call has no tool. */
function totalsOf({ filters }: SpendView): Metric[] {
  const usage: Metric[] = filters.tool ? [] : ['cost', 'tokens', 'cacheHitRate', 'llmCalls'];
  const tools: Metric[] = filters.model ? [] : ['toolCalls'];
  return [...usage, ...tools, 'errors', 'runs', 'sessions'];
}

function Report({ view }: { view: SpendView }): ReactElement {
  const metrics = totalsOf(view);
  const params = { ...view.scope, metric: neededFor(metrics) };
  const { data, error, reload } = useQuery<FiguresReply>('figures', params);
  const total = data?.rows[0];
  if (error) return <ErrorState error={error} onRetry={reload} />;
  if (!total) return <Loading />;
  if (!Object.values(total.values).some(Boolean)) {
    const advice = Object.keys(view.filters).length ? 'Remove a filter, or choose' : 'Choose';
    return <Empty title="No agent ran in this time">{advice} a longer time range.</Empty>;
  }
  return (
    <Stack direction="column" gap={3}>
      <Stack wrap="wrap" columnGap={5} rowGap={1} role="group" aria-label="Totals">
        {metrics.map((metric) => (
          <Stack key={metric} direction="column" gap={0}>
            <Text color="secondary" variant="bodySmall">
              {METRICS[metric].label}
            </Text>
            <Text variant="h3" tabular>
              <Figure metric={metric} row={total} />
            </Text>
          </Stack>
        ))}
      </Stack>
      <OverTime view={view} />
      <Breakdown view={view} />
      {(view.filters.role?.includes('subagent') ?? true) && <SubagentTypes view={view} />}
    </Stack>
  );
}

export default function SpendPage(): ReactElement {
  const view = useSpendView();
  const { from, to } = view.time;
  return (
    <PluginPage actions={<TimePicker />}>
      <Stack direction="column" gap={2}>
        <Stack wrap="wrap" alignItems="flex-start" gap={0.5}>
          <InlineField label="Group by">
            <Combobox
              id="spend-by"
              width={18}
              options={GROUPINGS}
              value={view.by}
              onChange={({ value }) => updateUrl({ by: value })}
            />
          </InlineField>
          <DimensionFilters
            api={useApi()}
            range={{ from, to }}
            dimensions={DIMENSION_NAMES}
            filters={view.filters}
            onChange={(filters) => updateUrl({ ...NO_FILTERS, ...filters })}
          />
        </Stack>
        <Report view={view} />
      </Stack>
    </PluginPage>
  );
}
