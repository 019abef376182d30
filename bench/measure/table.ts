type Cell = string | number | undefined;
export type Row = Record<string, Cell>;

export function figure(value: number) {
  return value.toLocaleString('en-US', { maximumFractionDigits: value >= 100 ? 0 : value >= 10 ? 1 : 2 });
}

const verdict = (met: boolean) => (met ? 'met' : 'MISSED');
export const under = (value: number, limit: number) => `under ${figure(limit)}: ${verdict(value < limit)}`;
export const atLeast = (value: number, limit: number) => `at least ${figure(limit)}: ${verdict(value >= limit)}`;

/** Columns come in the order in which the rows first name them. */
export function printTable(title: string, rows: Row[]) {
  const columns = [...new Set(rows.flatMap(Object.keys))].map((heading) => {
    const cells = rows.map((row) => row[heading]);
    const texts = [heading, ...cells.map((cell) => (typeof cell === 'number' ? figure(cell) : (cell ?? '')))];
    const width = Math.max(...texts.map((text) => text.length));
    const numeric = cells.some((cell) => typeof cell === 'number');
    return texts.map((text) => (numeric ? text.padStart(width) : text.padEnd(width)));
  });
  const lines = columns[0].map((_, line) => columns.map((column) => column[line]).join('  '));
  console.log(['', title, ...lines.map((line) => `  ${line.trimEnd()}`)].join('\n'));
}
