// A frame's numbers cannot carry marks, so a notice on the panel and a column in a table say what is not exact.
import type { QueryResultMetaNotice } from '@grafana/data';
import { caveatsOf, type Marks, type Metric } from '../../../schema/figures';
import type { Column } from './table';

export function noticesFor(metrics: readonly Metric[], groups: readonly Marks[]): QueryResultMetaNotice[] {
  const caveats = groups.map((marks) => caveatsOf(metrics, marks));
  const notices: QueryResultMetaNotice[] = [];
  if (caveats.some(({ partial }) => partial)) {
    notices.push({ severity: 'warning', text: 'Partial: some usage or prices are unknown, and are left out.' });
  }
  if (caveats.some(({ estimated }) => estimated)) {
    notices.push({ severity: 'info', text: 'Some cost is estimated from list prices.' });
  }
  return notices;
}

export function noteColumn(metrics: readonly Metric[]): Column<Marks> {
  const value = (marks: Marks): string => {
    const { estimated, partial } = caveatsOf(metrics, marks);
    return [estimated && 'estimated', partial && 'partial'].filter(Boolean).join(', ');
  };
  return { name: 'note', label: 'Note', value };
}
