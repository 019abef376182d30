import { IconButton, Stack } from '@grafana/ui';
import type { ReactElement } from 'react';
import { MAX_PAGE_SIZE } from '../../schema/api';
import { DIMENSIONS, groupLabel, type FiguresReply, type FiguresRow, type Metric } from '../../schema/figures';
import { useQuery } from '../common/api';
import { updateUrl } from '../common/url-state';
import { tableCsv } from './csv';
import { neededFor } from './figures';
import { FiguresTable } from './FiguresTable';
import { Section } from './Section';
import { isOfTools, type SpendView } from './view';

const USAGE: Metric[] = ['cost', 'tokens', 'cacheHitRate', 'llmCalls'];

function metricsOf(view: SpendView): Metric[] {
  if (isOfTools(view)) return ['toolCalls', 'toolErrors', 'toolErrorRate', 'toolDurationP50', 'toolDurationP95'];
  if (view.by === 'model' || view.filters.model) return [...USAGE, 'apiErrors', 'llmDurationP50', 'llmDurationP95'];
  return [...USAGE, 'toolCalls', 'errors', 'runs'];
}

export function Breakdown({ view }: { view: SpendView }): ReactElement {
  const { by, scope } = view;
  const shown = metricsOf(view);
  const metric = neededFor(shown);
  const query = useQuery<FiguresReply>('figures', { ...scope, metric, groupBy: by, limit: MAX_PAGE_SIZE });

  const name = (row: FiguresRow): ReactElement => (
    <Stack alignItems="center">
      {groupLabel(row)}
      {row.keys && (
        <IconButton
          name="filter"
          size="sm"
          variant="secondary"
          tooltip={`Show only ${groupLabel(row)}`}
          onClick={() => updateUrl({ [by]: groupLabel(row) })}
        />
      )}
    </Stack>
  );

  return (
    <Section title={`By ${by}`} query={query} csv={[`by-${by}`, ({ rows }) => tableCsv(rows, [by], metric)]}>
      {({ rows }) => <FiguresTable heading={DIMENSIONS[by]} rows={rows} metrics={shown} name={name} />}
    </Section>
  );
}
