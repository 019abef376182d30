import {
  caveatsOf,
  DIMENSIONS,
  keyLabel,
  METRICS,
  type Dimension,
  type FiguresRow,
  type Metric,
  type SeriesReply,
  type Unit,
} from '../../schema/figures';

type Cell = string | number | boolean | null | undefined;

/** Spreadsheets skip leading blanks before a formula, and some take the full-width signs too. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;
const UNIT_NAMES: Partial<Record<Unit, string>> = { usd: ' (USD)', ms: ' (ms)' };

/** An unknown value is an empty cell. */
function written(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  return `"${FORMULA.test(cell) ? "'" : ''}${cell.replaceAll('"', '""')}"`;
}

/** The byte-order mark makes Excel read it as UTF-8. */
function toCsv(rows: Cell[][]): string {
  return `\uFEFF${rows.map((row) => `${row.map(written).join()}\r\n`).join('')}`;
}

function heading(groupBy: Dimension[], metrics: Metric[]): string[] {
  const names = metrics.map((metric) => METRICS[metric].label + (UNIT_NAMES[METRICS[metric].unit] ?? ''));
  return [...groupBy.map((dimension) => DIMENSIONS[dimension]), ...names, 'Estimated', 'Partial'];
}

function line(row: FiguresRow, groupBy: Dimension[], metrics: Metric[]): Cell[] {
  const { estimated, partial } = caveatsOf(metrics, row);
  return [
    ...groupBy.map((_, i) => keyLabel(row, i)),
    ...metrics.map((metric) => row.values[metric]),
    estimated,
    partial,
  ];
}

export function tableCsv(rows: FiguresRow[], groupBy: Dimension[], metrics: Metric[]): string {
  return toCsv([heading(groupBy, metrics), ...rows.map((row) => line(row, groupBy, metrics))]);
}

/** A line for each interval and group. Its marks are those of the group's whole series. */
export function seriesCsv({ times, series }: SeriesReply, groupBy: Dimension[], metrics: Metric[]): string {
  const lines = times.flatMap((time, i) =>
    series.map((group) => {
      const values = Object.fromEntries(metrics.map((metric) => [metric, group.values[metric]?.[i]]));
      return [new Date(time).toISOString(), ...line({ ...group, values }, groupBy, metrics)];
    }),
  );
  return toCsv([['Start', ...heading(groupBy, metrics)], ...lines]);
}
