import { PluginPage } from '@grafana/runtime';
import { ClipboardButton, Stack, Text, TextLink } from '@grafana/ui';
import type { ReactElement } from 'react';
import { useParams } from 'react-router';
import type { SessionReply, TurnSummary } from '../../schema/api';
import { formatCount } from '../../schema/format';
import { useQuery } from '../common/api';
import { Figures } from '../common/Figures';
import { sessionsPath, turnPath } from '../common/links';
import { Empty, ErrorState, Loading } from '../common/states';
import { StatusBadge } from '../common/StatusBadge';
import { useUrlState } from '../common/url-state';
import { useVendors, VendorPill } from '../common/vendors';
import { ContextTags } from './cells';
import { numberColumn, sharedColumns, TurnPrompt } from './columns';
import { REFRESH_MS } from './list-query';
import { ListTable, type Column } from './ListTable';
import { Pager } from './Pager';

const TURNS_PER_PAGE = 100;

type PlacedTurn = TurnSummary & { position: number };

const NUMBER = numberColumn<PlacedTurn>('Turn', ({ number, position }) =>
  number === null ? (
    <Text color="secondary" title="Its place in the session. The agent gave no reliable number.">
      {position}
    </Text>
  ) : (
    <span title="The agent's own turn number">#{number}</span>
  ),
);
const PROMPT: Column<PlacedTurn> = { title: 'Prompt', kind: 'main', cell: (turn) => <TurnPrompt turn={turn} /> };
const AGENTS = numberColumn<PlacedTurn>('Agents', ({ agents }) => formatCount(agents));
const SUBAGENTS = numberColumn<PlacedTurn>('Subagents', ({ subagents }) => formatCount(subagents));

function Session({ session }: { session: SessionReply }): ReactElement {
  const [params, update] = useUrlState();
  const vendorOf = useVendors();
  const { started, status, duration, tokens, cost, errors } = sharedColumns(vendorOf);
  const pages = Math.ceil(session.turns.length / TURNS_PER_PAGE);
  const page = Math.max(1, Math.min(pages, parseInt(params.get('page') ?? '') || 1));
  const skipped = (page - 1) * TURNS_PER_PAGE;
  return (
    <Stack direction="column" gap={2}>
      <Stack alignItems="center" wrap="wrap" gap={1.5}>
        <VendorPill vendor={session.vendor} version={session.version} />
        <StatusBadge status={session.status} />
        <ContextTags context={session} />
      </Stack>
      <Figures
        rollup={session}
        vendor={vendorOf(session.vendor)}
        durationMs={session.end - session.start}
        extra={{ Turns: formatCount(session.turnCount), Subagents: formatCount(session.subagents) }}
      />
      <ListTable<PlacedTurn>
        label="Turns of this session"
        rows={session.turns
          .slice(skipped, skipped + TURNS_PER_PAGE)
          .map((turn, i) => ({ ...turn, position: skipped + i + 1 }))}
        columns={[NUMBER, started, PROMPT, status, duration, AGENTS, SUBAGENTS, tokens, cost, errors]}
        pathOf={({ id }) => turnPath(id)}
      />
      <Pager page={page} hasNext={page < pages} onChange={(next) => update({ page: next })} />
    </Stack>
  );
}

export function SessionPage(): ReactElement {
  const { id = '' } = useParams();
  const [params] = useUrlState();
  const { data, error, loading, reload } = useQuery<SessionReply>(
    `sessions/${encodeURIComponent(id)}`,
    { vendor: params.get('vendor') },
    { refreshMs: REFRESH_MS, remember: true },
  );
  const missing = error?.status === 404;
  return (
    <PluginPage
      pageNav={{ text: `Session ${id}` }}
      renderTitle={(title) => (
        <Text element="h1" variant="h2" truncate>
          {title}
        </Text>
      )}
      actions={
        <ClipboardButton icon="copy" variant="secondary" getText={() => id}>
          Copy id
        </ClipboardButton>
      }
    >
      {loading && <Loading />}
      {missing && (
        <Empty title="There is no such session">
          <Text color="secondary">It may not have arrived yet, or it has been deleted.</Text>
          <TextLink href={sessionsPath()}>All sessions</TextLink>
        </Empty>
      )}
      {error && !missing && <ErrorState title="Could not load the session" error={error} onRetry={reload} />}
      {data && !missing && <Session session={data} />}
    </PluginPage>
  );
}
