import type { ReactElement } from 'react';
import { plural } from '../../schema/format';
import type { Params } from '../common/params';
import { ErrorState, Loading } from '../common/states';
import { useUrlState } from '../common/url-state';
import { filtersIn, PAGE_SIZE, useInTimeRange } from './list-query';
import { ListTable, type Column } from './ListTable';
import { NothingListed } from './NothingListed';
import { Pager } from './Pager';

interface PagedListProps<Row> {
  /** The API's path, and the field of its reply that holds the rows. */
  of: 'turns' | 'sessions';
  query?: Params;
  refreshMs?: number;
  columns: Column<Row>[];
  pathOf: (row: Row) => string;
}

/** One page of what the URL's filters match. The URL holds the cursor of each page so far, so that Previous works. */
export function PagedList<Row>(props: PagedListProps<Row>): ReactElement {
  const { of, query, refreshMs, ...table } = props;
  const [params, update] = useUrlState();
  const cursors = params.getAll('cursor');
  const { data, error, loading, reload } = useInTimeRange<Record<typeof of, Row[]> & { next: string | null }>(
    of,
    { ...filtersIn(params), ...query, limit: PAGE_SIZE, cursor: cursors.at(-1) },
    refreshMs,
  );
  const rows = data?.[of];
  return (
    <>
      {error && (
        <ErrorState title={`Could not ${rows ? 'refresh' : 'load'} the ${of}`} error={error} onRetry={reload} />
      )}
      <span role="status" className="sr-only">
        {rows && !loading && `${plural(rows.length, of.slice(0, -1))} on page ${cursors.length + 1}`}
      </span>
      {rows?.length ? (
        <ListTable label={of === 'turns' ? 'Turns' : 'Sessions'} rows={rows} busy={loading} {...table} />
      ) : loading ? (
        <Loading />
      ) : (
        !error && <NothingListed noun={of} reloadList={reload} />
      )}
      <Pager
        page={cursors.length + 1}
        hasNext={Boolean(data?.next)}
        busy={loading}
        onChange={(page) => update({ cursor: [...cursors, data?.next].slice(0, page - 1) })}
      />
    </>
  );
}
