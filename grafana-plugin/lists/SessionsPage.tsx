import { PluginPage } from '@grafana/runtime';
import { Stack } from '@grafana/ui';
import type { ReactElement } from 'react';
import type { SessionSummary } from '../../schema/api';
import { formatCount } from '../../schema/format';
import { sessionPath } from '../common/links';
import { TimePicker } from '../common/time-range';
import { useVendors } from '../common/vendors';
import { ContextTags, PromptCell, SubagentsChip, When } from './cells';
import { numberColumn, sharedColumns } from './columns';
import { Filters } from './Filters';
import type { Column } from './ListTable';
import { PagedList } from './PagedList';

const LAST_ACTIVE: Column<SessionSummary> = {
  title: 'Last active',

  cell: ({ end }) => <When time={end} />,
};

export function SessionsPage(): ReactElement {
  const vendorOf = useVendors();
  const { vendor, status, duration, tokens, cost, errors } = sharedColumns(vendorOf);
  const turns = numberColumn<SessionSummary>('Turns', ({ turnCount }) => formatCount(turnCount));
  const prompt: Column<SessionSummary> = {
    title: 'First prompt',
    kind: 'main',
    cell: (session) => (
      <PromptCell
        path={sessionPath(session.id, session.vendor)}
        prompt={session.prompt}
        expired={session.promptExpired}
        fallback={`Session ${session.id.slice(0, 8)}`}
        vendor={vendorOf(session.vendor)}
      >
        <SubagentsChip count={session.subagents} />
        <ContextTags context={session} />
      </PromptCell>
    ),
  };
  return (
    <PluginPage actions={<TimePicker />} subTitle="Each conversation with an agent, with the sums of its turns.">
      <Stack direction="column" gap={2}>
        <Filters />
        <PagedList<SessionSummary>
          of="sessions"
          columns={[LAST_ACTIVE, vendor, prompt, status, turns, duration, tokens, cost, errors]}
          pathOf={(session) => sessionPath(session.id, session.vendor)}
        />
      </Stack>
    </PluginPage>
  );
}
