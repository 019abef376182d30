import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { InteractiveTable, useStyles2, type Column } from '@grafana/ui';
import { useMemo, type ReactElement, type ReactNode } from 'react';
import { groupLabel, METRICS, type FiguresRow, type Metric } from '../../schema/figures';
import { Figure } from './figures';

const PAGE_SIZE = 15;

type Line = Partial<Record<Metric, number | null>> & { name: string; row: FiguresRow };

interface Props {
  heading: string;
  rows: FiguresRow[];
  /** The first one is also drawn as a share of its total. */
  metrics: Metric[];
  name: (row: FiguresRow) => ReactNode;
}

export function FiguresTable({ heading, rows, metrics, name }: Props): ReactElement {
  const styles = useStyles2(getStyles);
  const lines = useMemo(() => rows.map((row): Line => ({ ...row.values, name: groupLabel(row), row })), [rows]);
  const columns = useMemo((): Column<Line>[] => {
    const ranked = metrics[0]!;
    const total = lines.reduce((sum, line) => sum + (line[ranked] ?? 0), 0);
    const figures = metrics.map((metric): Column<Line> => ({
      id: metric,
      header: METRICS[metric].label,
      sortDescFirst: true,
      sortType: (a, b) => (a.original[metric] ?? -1) - (b.original[metric] ?? -1),
      cell: ({ row: { original } }: { row: { original: Line } }) => <Figure metric={metric} row={original.row} />,
    }));
    return [
      {
        id: 'name',
        header: heading,
        sortType: 'alphanumeric',
        cell: ({ row }: { row: { original: Line } }) => name(row.original.row),
      },
      {
        id: 'row',
        cell: ({ row: { original } }: { row: { original: Line } }) => (
          <div className={styles.share} aria-hidden>
            <div style={{ width: `${(100 * (original[ranked] ?? 0)) / (total || 1)}%` }} />
          </div>
        ),
        header: 'Share',
      },
      ...figures,
    ];
  }, [heading, lines, metrics, name, styles]);

  return (
    <InteractiveTable
      className={styles.table}
      columns={columns}
      data={lines}
      getRowId={({ row }) => JSON.stringify(row.keys)}
      pageSize={lines.length > PAGE_SIZE ? PAGE_SIZE : 0}
    />
  );
}

function getStyles({ colors, spacing }: GrafanaTheme2): Record<'table' | 'share', string> {
  return {
    table: css({
      fontVariantNumeric: 'tabular-nums',
      'td:first-of-type': { width: '26%', minWidth: spacing(20), overflowWrap: 'anywhere' },
      'td:nth-of-type(2)': { width: '10%' },
      'td:nth-of-type(n + 3), th:nth-of-type(n + 3), th:nth-of-type(n + 3) button': { textAlign: 'right' },
      'th:nth-of-type(n + 3) button': { paddingRight: spacing(1) },
    }),
    share: css({
      minWidth: spacing(8),
      background: colors.action.hover,
      '> div': { height: spacing(1), background: colors.primary.main },
    }),
  };
}
