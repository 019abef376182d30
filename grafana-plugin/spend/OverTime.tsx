import { Grid, useTheme2 } from '@grafana/ui';
import type { ReactElement } from 'react';
import {
  caveatsOf,
  DIMENSIONS,
  groupLabel,
  METRICS,
  TOKEN_METRICS,
  type Metric,
  type SeriesReply,
} from '../../schema/figures';
import { addKnown } from '../../schema/rollup';
import { useQuery } from '../common/api';
import { ianaZone } from '../common/time-zone';
import { updateUrl } from '../common/url-state';
import { BarChart, type BarSeries } from './BarChart';
import { seriesCsv } from './csv';
import { Section } from './Section';
import { isOfTools, type SpendView } from './view';

/** At most this many, which gives a month a bar for each day. */
const BARS = 45;
const COLORS = ['blue', 'orange', 'purple', 'green', 'yellow', 'super-light-blue', 'super-light-red'];

export function OverTime({ view }: { view: SpendView }): ReactElement {
  const { visualization, colors } = useTheme2();
  const { by, scope, time } = view;
  const charted: Metric[] = isOfTools(view) ? ['toolCalls', 'toolErrors'] : ['cost', 'tokens'];
  const kinds = isOfTools(view) ? [] : TOKEN_METRICS;
  const metrics = [...charted, ...kinds];
  const query = useQuery<SeriesReply>('series', {
    ...scope,
    metric: metrics,
    groupBy: by,
    limit: COLORS.length,
    step: Math.ceil((time.to - time.from) / BARS),
    timeZone: ianaZone(time.timeZone),
  });
  const colorAt = (i: number): string => (COLORS[i] ? visualization.getColorByName(COLORS[i]) : colors.text.disabled);

  function byGroup({ series }: SeriesReply, metric: Metric): BarSeries[] {
    return series.map((group, i) => {
      const { estimated, partial } = caveatsOf([metric], group);
      const note = [estimated && 'est.', partial && 'partial'].filter(Boolean).join(', ');
      return { label: groupLabel(group), color: colorAt(i), values: group.values[metric]!, note };
    });
  }

  function byKind({ times, series }: SeriesReply): BarSeries[] {
    const note = series.some((group) => group.partial) ? 'partial' : undefined;
    return kinds.map((kind, i) => {
      const values = times.map((_, at) =>
        series.map((group) => group.values[kind]![at] ?? null).reduce(addKnown, null),
      );
      return { label: METRICS[kind].label.replace(' tokens', ''), color: colorAt(i), values, note };
    });
  }

  function charts(reply: SeriesReply): ReactElement {
    const { times, step } = reply;
    const axis = {
      times,
      step,
      timeZone: time.timeZone,
      onZoom: (from: number, to: number) => updateUrl({ from, to }),
    };
    return (
      <Grid gap={2} columns={{ xs: 1, xl: kinds.length ? 3 : 2 }}>
        {charted.map((metric) => {
          const { label, unit } = METRICS[metric];
          const title = `${label} by ${DIMENSIONS[by].toLowerCase()}`;
          return <BarChart {...axis} key={metric} title={title} unit={unit} series={byGroup(reply, metric)} />;
        })}
        {kinds.length > 0 && <BarChart {...axis} title="Tokens by kind" unit="tokens" series={byKind(reply)} />}
      </Grid>
    );
  }

  return (
    <Section title="Over time" query={query} csv={[`${by}-over-time`, (reply) => seriesCsv(reply, [by], metrics)]}>
      {charts}
    </Section>
  );
}
