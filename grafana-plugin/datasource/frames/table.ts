import {
  createDataFrame,
  FieldType,
  MappingType,
  SpecialValueMatch,
  type DataFrame,
  type DataLink,
  type FieldConfig,
} from '@grafana/data';
import type { Unit } from '../../../schema/figures';

export const UNITS: Record<Unit, FieldConfig> = {
  usd: { unit: 'currencyUSD' },
  tokens: { unit: 'short' },
  count: { unit: 'locale', decimals: 0 },
  ratio: { unit: 'percentunit' },
  ms: { unit: 'ms' },
};

/** What Grafana prints for null, which it would otherwise leave blank. */
export const UNKNOWN = 'unknown';

export interface Column<Row> {
  name: string;
  label: string;
  value: (row: Row) => string | number | null;
  /** Text, unless it is given. */
  type?: Unit | 'time';
  links?: DataLink[];
  width?: number;
  /** What an empty text reads as. */
  empty?: string;
}

function typeOf(type: Column<never>['type']): [FieldType, FieldConfig] {
  if (type === 'time') return [FieldType.time, {}];
  // Without this unit, an id such as 12e45 would be shown, and put into links, as a number.
  if (!type) return [FieldType.string, { unit: 'string' }];
  return [FieldType.number, { ...UNITS[type], noValue: UNKNOWN }];
}

export function frameOf<Row>(name: string, rows: readonly Row[], columns: Column<Row>[]): DataFrame {
  const fields = columns.map(({ name, label, value, links, width, empty, ...column }) => {
    const [type, config] = typeOf(column.type);
    const custom = width ? { width } : undefined;
    if (empty)
      config.mappings = [
        { type: MappingType.SpecialValue, options: { match: SpecialValueMatch.Empty, result: { text: empty } } },
      ];
    return { name, type, values: rows.map(value), config: { ...config, displayNameFromDS: label, links, custom } };
  });
  return createDataFrame({ name, fields, meta: { preferredVisualisationType: 'table' } });
}

/** A link's reference to another column of its row. */
export function cell(name: string, format?: 'percentencode'): string {
  return `\${__data.fields.${name}${format ? `:${format}` : ''}}`;
}
