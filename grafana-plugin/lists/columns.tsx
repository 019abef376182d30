// The columns that the three lists share.
import type { ReactElement, ReactNode } from 'react';
import type { SessionSummary, TurnSummary, VendorInfo } from '../../schema/api';
import { formatCount, formatDuration } from '../../schema/format';
import { Chip } from '../common/Chip';
import { Cost, ErrorCount, ModelCalls, TokenCount } from '../common/Figures';
import { turnPath } from '../common/links';
import { FindingsChip, RatingChips } from '../common/remarks';
import { StatusBadge } from '../common/StatusBadge';
import { useVendors, VendorPill } from '../common/vendors';
import { PromptCell, TwoLines, When } from './cells';
import type { Column } from './ListTable';

type Summary = TurnSummary | SessionSummary;

export function numberColumn<Row>(title: string, cell: (row: Row) => ReactNode): Column<Row> {
  return { title, kind: 'number', cell };
}

type ColumnName = 'started' | 'vendor' | 'status' | 'duration' | 'calls' | 'tools' | 'tokens' | 'cost' | 'errors';

export function sharedColumns(vendorOf: (id: string) => VendorInfo): Record<ColumnName, Column<Summary>> {
  const figure = (title: string, Figure: typeof Cost): Column<Summary> =>
    numberColumn(title, (row) => <Figure rollup={row} vendor={vendorOf(row.vendor)} />);
  return {
    started: { title: 'Started', cell: (row) => <When time={row.start} /> },
    vendor: {
      title: 'Agent',
      cell: (row) => (
        <TwoLines below={row.version}>
          <VendorPill vendor={row.vendor} />
        </TwoLines>
      ),
    },
    status: { title: 'Status', cell: (row) => <StatusBadge status={row.status} /> },
    duration: numberColumn('Duration', (row) => (
      <span>{formatDuration('durationMs' in row ? row.durationMs : row.end - row.start)}</span>
    )),
    calls: figure('Model calls', ModelCalls),
    tools: numberColumn('Tools', (row) => formatCount(row.toolCalls)),
    tokens: figure('Tokens', TokenCount),
    cost: figure('Cost', Cost),
    errors: numberColumn('Errors', (row) => (
      <TwoLines
        below={'subagentErrors' in row && row.subagentErrors > 0 && `${formatCount(row.subagentErrors)} in subagents`}
      >
        <ErrorCount rollup={row} />
      </TwoLines>
    )),
  };
}

export function TurnPrompt({ turn, children }: { turn: TurnSummary; children?: ReactNode }): ReactElement {
  const vendorOf = useVendors();
  const { id, prompt, vendor, origin, wokenBy } = turn;
  return (
    <PromptCell
      path={turnPath(id)}
      prompt={wokenBy ? `The background subagent ${wokenBy.name} finished` : prompt}
      expired={turn.promptExpired}
      fallback={`Turn ${id.slice(-8)}`}
      vendor={vendorOf(vendor)}
    >
      {origin === 'agent' && <Chip icon="bolt" text="started by the agent" />}
      <FindingsChip kinds={turn.findings} />
      <RatingChips ratings={turn.ratings} />
      {children}
    </PromptCell>
  );
}
