import { createDataFrame, DataFrameType, FieldType, type DataFrame, type DataLink } from '@grafana/data';
import {
  DIMENSIONS,
  groupLabel,
  keyLabel,
  METRICS,
  THE_REST,
  type Dimension,
  type FiguresReply,
  type FiguresRow,
  type Filters,
  type Metric,
  type SeriesReply,
} from '../../../schema/figures';
import { turnsPath } from '../../common/links';
import { noteColumn, noticesFor } from './caveats';
import { cell, frameOf, UNITS, type Column } from './table';

export function seriesFrames({ times, series }: SeriesReply, metrics: Metric[], groupBy: Dimension[]): DataFrame[] {
  return series.flatMap((group) =>
    metrics.map((metric) => {
      const { label, unit } = METRICS[metric];
      const names = [groupBy.length && groupLabel(group), (metrics.length > 1 || !groupBy.length) && label];
      return createDataFrame({
        meta: {
          type: DataFrameType.TimeSeriesMulti,
          typeVersion: [0, 1],
          preferredVisualisationType: 'graph',
          notices: noticesFor([metric], [group]),
        },
        fields: [
          { name: 'time', type: FieldType.time, values: [...times] },
          {
            name: metric,
            type: FieldType.number,
            labels: Object.fromEntries(groupBy.map((dimension, i) => [dimension, keyLabel(group, i)])),
            values: group.values[metric],
            config: { ...UNITS[unit], displayNameFromDS: names.filter(Boolean).join(': ') },
          },
        ],
      });
    }),
  );
}

/** The turn list for a row. It has no filter for role or tool, and its agents are subagents. */
function turnsLink(groupBy: Dimension[], filters: Filters): DataLink | undefined {
  const ofSubagents = filters.role?.join() === 'subagent';
  if (groupBy.some((name) => name === 'role' || name === 'tool' || (name === 'agent' && !ofSubagents)))
    return undefined;
  const { agent, role, tool, ...kept } = Object.fromEntries(
    Object.entries(filters).filter(([name]) => !groupBy.includes(name as Dimension)),
  ) as Filters;
  const fixed = turnsPath({ ...kept, subagentType: role && ofSubagents ? agent : undefined });
  const keys = groupBy.map((name, i) => {
    const value = i === groupBy.length - 1 ? '${__value.raw:percentencode}' : cell(name, 'percentencode');
    return `${name === 'agent' ? 'subagentType' : name}=${value}`;
  });
  const url = `${fixed}${fixed.includes('?') ? '&' : '?'}${keys.join('&')}&\${__url_time_range}`;
  return tool ? undefined : { title: 'Show these turns', url };
}

export function tableFrame(
  { rows }: FiguresReply,
  metrics: Metric[],
  groupBy: Dimension[],
  filters: Filters = {},
): DataFrame {
  const link = turnsLink(groupBy, filters);
  const note = noteColumn(metrics);

  const columns: Column<FiguresRow>[] = [
    ...groupBy.map((name, i) => ({
      name,
      label: DIMENSIONS[name],
      // A link is the same for every row, so the rest's keys are empty, which filters on nothing.
      value: (row: FiguresRow) => (link && !row.keys ? '' : keyLabel(row, i)),
      empty: i === groupBy.length - 1 ? THE_REST : undefined,
      links: link && i === groupBy.length - 1 ? [link] : undefined,
    })),
    ...metrics.map((name) => {
      const { label, unit } = METRICS[name];
      return { name, label, type: unit, value: (row: FiguresRow) => row.values[name] ?? null };
    }),
    ...(rows.some(note.value) ? [note] : []),
  ];
  const frame = frameOf('metrics', rows, columns);
  return { ...frame, meta: { ...frame.meta, notices: noticesFor(metrics, rows) } };
}
