// A record as a line of the `records` table. The queue on disk holds the same lines.
import type { LogLevel, UnreadRecords } from '../../schema/api';
import type { Source } from '../../schema/turn';
import { escapeJson, escapeText, unescapeText } from './tsv';

export const RECORD_COLUMNS = [
  ...['key', 'id', 'vendor', 'source', 'name', 'time', 'received'],
  ...['log_scope', 'log_level', 'noise', 'problem', 'resource', 'content'],
];

export interface RecordRow {
  key: string;
  id: string;
  vendor: string;
  source: Source;
  name: string;
  time: number;
  received: number;
  logScope: string;
  logLevel: LogLevel | '';
  noise: boolean;
  problem: UnreadRecords['problem'] | '';
  /** The resource's id. */
  resource: string;
  /** `RecordContent` as JSON. */
  content: string;
}

export function formatRecord(row: RecordRow): string {
  return (
    `${escapeText(row.key)}\t${row.id}\t${row.vendor}\t${row.source}\t${escapeText(row.name)}\t${row.time}\t${row.received}\t` +
    `${escapeText(row.logScope)}\t${row.logLevel}\t${Number(row.noise)}\t${row.problem}\t${row.resource}\t${escapeJson(row.content)}\n`
  );
}

/** The columns that are a record's own. The others follow from them. */
export type KeptRecord = Pick<RecordRow, 'id' | 'received' | 'resource' | 'content'>;

export function parseRecord(line: string): KeptRecord {
  const cells = line.split('\t');
  const cell = (column: string): string => cells[RECORD_COLUMNS.indexOf(column)] ?? '';
  return {
    id: cell('id'),
    received: Number(cell('received')),
    resource: cell('resource'),
    content: unescapeText(cell('content')),
  };
}
