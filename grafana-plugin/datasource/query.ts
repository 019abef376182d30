import type { DataSourceJsonData } from '@grafana/data';
import type { DataQuery } from '@grafana/schema';
import { TURN_SORTS } from '../../schema/api';
import { DIMENSION_NAMES, RUN_SORTS, type Dimension, type Filters, type Metric } from '../../schema/figures';

export type QueryType = 'metric' | 'turns' | 'sessions' | 'agents' | 'trace' | 'values';

/** A saved query. Filters, `search`, `turnId` and `agentId` may hold variables. */
export interface Query extends DataQuery {
  queryType?: QueryType;
  filters?: Filters;
  limit?: number;

  metrics?: Metric[];
  groupBy?: Dimension[];
  format?: 'series' | 'table';

  search?: string;
  hasErrors?: boolean;
  sort?: string;

  turnId?: string;
  agentId?: string;

  /** Whose values a variable lists. */
  dimension?: Dimension;
}

export const DEFAULT_QUERY = { queryType: 'metric', metrics: ['cost'], format: 'series' } satisfies Partial<Query>;

/** A filter with this value matches everything. It serves as a variable's custom All value. */
export const ANY = '*';

/** A turn has many roles and tools. Its `agent` filter means the types of subagent in it. */
const TURN_DIMENSIONS = DIMENSION_NAMES.filter((dimension) => dimension !== 'role' && dimension !== 'tool');

export const QUERY_TYPES: Record<QueryType, { label: string; dimensions: Dimension[]; sorts?: readonly string[] }> = {
  metric: { label: 'Metric', dimensions: DIMENSION_NAMES },
  turns: { label: 'Turns', dimensions: TURN_DIMENSIONS, sorts: TURN_SORTS },
  sessions: { label: 'Sessions', dimensions: TURN_DIMENSIONS },
  agents: { label: 'Agents', dimensions: DIMENSION_NAMES, sorts: RUN_SORTS },
  trace: { label: 'Trace', dimensions: TURN_DIMENSIONS },
  values: { label: 'Values', dimensions: DIMENSION_NAMES },
};

export interface Options extends DataSourceJsonData {
  httpHeaderName1?: string;
}

export interface SecureOptions {
  httpHeaderValue1?: string;
}
