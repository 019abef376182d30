import { Button, Stack, Text } from '@grafana/ui';
import type { ReactElement, ReactNode } from 'react';
import type { Query } from '../common/api';
import { ErrorState, Loading } from '../common/states';

interface Props<Reply> {
  title: string;
  query: Query<Reply>;
  /** The file's name, and its text. */
  csv: [string, (reply: Reply) => string];
  children: (reply: Reply) => ReactNode;
}

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'text/csv;charset=utf-8' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** A heading, an export button, and what a request brought. */
export function Section<Reply>({ title, query, csv: [name, toCsv], children }: Props<Reply>): ReactElement {
  const { data, error, reload } = query;
  return (
    <section aria-label={title}>
      <Stack direction="column" gap={1}>
        <Stack alignItems="center" justifyContent="space-between">
          <Text element="h2" variant="h4">
            {title}
          </Text>
          <Button
            size="sm"
            variant="secondary"
            icon="download-alt"
            disabled={!data}
            onClick={() => download(`turntree-${name}.csv`, toCsv(data!))}
          >
            Export CSV
          </Button>
        </Stack>
        {error ? <ErrorState error={error} onRetry={reload} /> : data ? children(data) : <Loading />}
      </Stack>
    </section>
  );
}
