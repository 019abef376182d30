import { Text } from '@grafana/ui';
import type { ReactElement } from 'react';
import { METRICS, TOKEN_METRICS, type FiguresRow, type Metric, type Unit } from '../../schema/figures';
import { formatCost, formatCount, formatDuration, formatTokens } from '../../schema/format';
import type { Rollup } from '../../schema/rollup';
import { Cost, ErrorCount, ModelCalls, TokenCount, type FigureProps } from '../common/Figures';

const percent = new Intl.NumberFormat('en-US', { style: 'percent', maximumFractionDigits: 1 });

export const FORMATS: Record<Unit, (value: number) => string> = {
  usd: formatCost,
  tokens: formatTokens,
  count: formatCount,
  ratio: percent.format,
  ms: formatDuration,
};

/** The figures that read as they do on the other pages, and the metrics that their notes need. */
const AS_ROLLUP: Partial<Record<Metric, [(props: FigureProps) => ReactElement, Metric[]]>> = {
  cost: [Cost, TOKEN_METRICS],
  tokens: [TokenCount, TOKEN_METRICS],
  llmCalls: [ModelCalls, []],
  errors: [ErrorCount, ['toolErrors', 'apiErrors']],
};

/** What to ask for in order to show these metrics. */
export function neededFor(metrics: Metric[]): Metric[] {
  return [...new Set(metrics.flatMap((metric) => [metric, ...(AS_ROLLUP[metric]?.[1] ?? [])]))];
}

function rollupOf({ values, keys, ...marks }: FiguresRow): Rollup {
  const [input = null, output = null, cacheRead = null, cacheWrite = null] = TOKEN_METRICS.map((kind) => values[kind]);
  return {
    ...marks,
    llmCalls: values.llmCalls ?? null,
    toolCalls: values.toolCalls ?? 0,
    toolErrors: values.toolErrors ?? 0,
    apiErrors: values.apiErrors ?? 0,
    errors: values.errors ?? 0,
    tokens: { input, output, cacheRead, cacheWrite },
    costUsd: values.cost ?? null,
  };
}

export function Figure({ metric, row }: { metric: Metric; row: FiguresRow }): ReactElement {
  const value = row.values[metric];
  const [AsRollup] = AS_ROLLUP[metric] ?? [];
  if (AsRollup) return <AsRollup rollup={rollupOf(row)} />;
  if (value == null)
    return (
      <Text color="secondary" italic variant="bodySmall">
        unknown
      </Text>
    );
  if (METRICS[metric].from === 'cost') return <Cost rollup={{ ...rollupOf(row), costUsd: value }} />;
  return <>{FORMATS[METRICS[metric].unit](value)}</>;
}
