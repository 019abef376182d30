import { Alert, Box, Button, LoadingPlaceholder, Stack, Text } from '@grafana/ui';
import type { ReactElement, ReactNode } from 'react';

export function Loading({ text = 'Loading…' }: { text?: string }): ReactElement {
  return (
    <Box paddingY={4} display="flex" justifyContent="center" role="status">
      <LoadingPlaceholder text={text} />
    </Box>
  );
}

interface ErrorStateProps {
  error: { message: string };
  title?: string;
  onRetry?: () => void;
}

export function ErrorState({ error, title = 'Could not load this', onRetry }: ErrorStateProps): ReactElement {
  return (
    <Alert severity="error" title={title}>
      <Stack alignItems="center" justifyContent="space-between">
        <span>{error.message}</span>
        {onRetry && (
          <Button size="sm" variant="secondary" onClick={onRetry}>
            Try again
          </Button>
        )}
      </Stack>
    </Alert>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactElement {
  return (
    <Box paddingY={6} display="flex" direction="column" alignItems="center" gap={2}>
      <Text element="h2" variant="h4">
        {title}
      </Text>
      {children}
    </Box>
  );
}
