import { PluginPage } from '@grafana/runtime';
import { Box, Checkbox, RadioButtonGroup, Stack } from '@grafana/ui';
import type { ReactElement } from 'react';
import { TURN_SORTS, type TurnSummary } from '../../schema/api';
import { turnPath } from '../common/links';
import { TimePicker } from '../common/time-range';
import { useUrlState } from '../common/url-state';
import { useVendors } from '../common/vendors';
import { ContextTags, SubagentsChip } from './cells';
import { sharedColumns, TurnPrompt } from './columns';
import { Filters } from './Filters';
import { narrow } from './list-query';
import type { Column } from './ListTable';
import { PagedList } from './PagedList';
import { SearchBox } from './SearchBox';

const SORT_LABELS = { newest: 'Newest', cost: 'Costliest', duration: 'Longest' };
/** A search reads texts, so it is repeated less often. */
const SEARCH_REFRESH_MS = 15_000;

const PROMPT: Column<TurnSummary> = {
  title: 'Prompt',
  kind: 'main',
  cell: (turn) => (
    <TurnPrompt turn={turn}>
      <SubagentsChip count={turn.subagents} types={turn.subagentTypes} />
      <ContextTags context={turn} />
    </TurnPrompt>
  ),
};

export function TurnsPage(): ReactElement {
  const [params] = useUrlState();
  const typed = params.get('q') ?? '';
  const q = typed.trim();
  const hasErrors = params.get('hasErrors') === 'true';
  const sort = TURN_SORTS.find((name) => name === params.get('sort')) ?? 'newest';
  const { started, vendor, status, duration, calls, tools, tokens, cost, errors } = sharedColumns(useVendors());
  const sortedBy = { newest: started, cost, duration }[sort];
  const columns = [started, vendor, PROMPT, status, duration, calls, tools, tokens, cost, errors];

  return (
    <PluginPage
      actions={<TimePicker />}
      subTitle="Each prompt and all that the agents did about it. Figures include subagents."
    >
      <Stack direction="column" gap={2}>
        <Stack wrap="wrap" alignItems="center" gap={2}>
          <Box grow={1} minWidth={40} basis="0">
            <SearchBox value={typed} />
          </Box>
          <Checkbox label="Has errors" value={hasErrors} onChange={() => narrow({ hasErrors: !hasErrors })} />
          <RadioButtonGroup
            aria-label="Sort"
            options={TURN_SORTS.map((value) => ({ value, label: SORT_LABELS[value] }))}
            value={sort}
            onChange={(value) => narrow({ sort: value === 'newest' ? null : value })}
          />
        </Stack>
        <Filters />
        <PagedList<TurnSummary>
          of="turns"
          query={{ q, hasErrors, sort }}
          refreshMs={q ? SEARCH_REFRESH_MS : undefined}
          columns={columns.map((column) => ({ ...column, sorted: column === sortedBy }))}
          pathOf={({ id }) => turnPath(id)}
        />
      </Stack>
    </PluginPage>
  );
}
