import { css, cx } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { locationService } from '@grafana/runtime';
import { useStyles2 } from '@grafana/ui';
import type { MouseEvent, ReactElement, ReactNode } from 'react';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** `main` names the row and takes the width that is left. */
  kind?: 'main' | 'number';
  sorted?: boolean;
}

interface ListTableProps<Row> {
  label: string;
  rows: Row[];
  columns: Column<Row>[];
  /** Where a click on the row leads. The main cell holds the same link, for the keyboard. */
  pathOf: (row: Row) => string;
  busy?: boolean;
}

function open(event: MouseEvent, path: string): void {
  const onLink = (event.target as Element).closest('a');
  if (!onLink && !String(getSelection())) locationService.push(path);
}

export function ListTable<Row>(props: ListTableProps<Row>): ReactElement {
  const { label, rows, columns, pathOf, busy } = props;
  const styles = useStyles2(getStyles);
  return (
    <div className={cx(styles.frame, busy && styles.busy)}>
      <table aria-label={label} aria-busy={busy} className={styles.table}>
        <thead>
          <tr>
            {columns.map(({ title, kind, sorted }) => (
              <th
                key={title}
                scope="col"
                className={kind && styles[kind]}
                aria-sort={sorted ? 'descending' : undefined}
              >
                {title}
                {sorted && <span aria-hidden>&nbsp;↓</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={pathOf(row)} onClick={(event) => open(event, pathOf(row))}>
              {columns.map(({ title, kind, cell }) => (
                <td key={title} className={kind && styles[kind]}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

type StyleName = 'frame' | 'busy' | 'table' | 'main' | 'number';

function getStyles({ colors, spacing, typography }: GrafanaTheme2): Record<StyleName, string> {
  return {
    frame: css({ overflowX: 'auto' }),
    busy: css({ opacity: 0.6, transition: 'opacity 0.1s 0.2s' }),
    table: css({
      width: '100%',
      'th, td': { padding: spacing(1), borderBottom: `1px solid ${colors.border.weak}` },
      th: {
        whiteSpace: 'nowrap',
        color: colors.text.secondary,
        ...typography.bodySmall,
        fontWeight: typography.fontWeightMedium,
      },
      'tbody tr': { cursor: 'pointer' },
      'tbody tr:hover, tbody tr:focus-within': { background: colors.emphasize(colors.background.primary, 0.03) },
    }),
    // A zero maximum lets the cell's text be cut instead of widening the table.
    main: css({ width: '100%', minWidth: 260, maxWidth: 0 }),
    number: css({
      textAlign: 'right',
      fontVariantNumeric: 'tabular-nums',
      '> span': { display: 'inline-block', width: 'max-content', maxWidth: 90, whiteSpace: 'normal' },
    }),
  };
}
