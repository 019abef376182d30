import { Button, Stack, Text } from '@grafana/ui';
import type { ReactElement } from 'react';

interface PagerProps {
  /** From 1. */
  page: number;
  hasNext: boolean;
  busy?: boolean;
  onChange: (page: number) => void;
}

export function Pager({ page, hasNext, busy, onChange }: PagerProps): ReactElement | null {
  if (page === 1 && !hasNext) return null;
  const goTo = (next: number): void => {
    if (busy) return;
    onChange(next);
    window.scrollTo({ top: 0 });
  };
  return (
    <nav aria-label="Pages">
      <Stack alignItems="center" justifyContent="flex-end" gap={2}>
        <Button variant="secondary" icon="angle-left" disabled={page === 1} onClick={() => goTo(page - 1)}>
          Previous
        </Button>
        <Text color="secondary">Page {page}</Text>
        <Button
          variant="secondary"
          icon="angle-right"
          iconPlacement="right"
          disabled={!hasNext}
          onClick={() => goTo(page + 1)}
        >
          Next
        </Button>
      </Stack>
    </nav>
  );
}
