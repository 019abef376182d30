import { Box, Stack } from '@grafana/ui';
import type { ReactElement } from 'react';
import type { MetadataReply, TurnReply } from '../../schema/api';
import { plural } from '../../schema/format';
import type { Source } from '../../schema/turn';
import { NOT_EXPORTED } from '../common/Figures';
import { ErrorState } from '../common/states';
import { useTurn, useTurnQuery } from './state/context';
import { KeyValues, Section } from './text/blocks';

export const SOURCE_NAMES: Record<Source, string> = {
  span: 'OTLP spans',
  log: 'OTLP logs',
  metric: 'OTLP metrics',
  hook: 'Hooks',
  history: 'Imported transcripts',
  feedback: 'Feedback',
};

function Sources({ turn }: { turn: TurnReply }): ReactElement {
  const counts = Object.entries(turn.sources).map(([source, count]) => [
    SOURCE_NAMES[source as Source],
    plural(count, 'record'),
  ]);
  return (
    <Section title="Sources that contributed to the turn">
      <KeyValues values={Object.fromEntries(counts)} />
    </Section>
  );
}

export function MetadataTab(): ReactElement {
  const { turn, scope } = useTurn();
  const { data, error, reload } = useTurnQuery<MetadataReply>('metadata');
  const { root } = scope;
  const ids = {
    Turn: turn.id,
    Session: turn.sessionId,
    "Vendor's turn number": turn.number ?? undefined,
    "Vendor's trace ids": turn.traceIds.join('\n') || NOT_EXPORTED,
    ...(root.role !== 'main' && { 'Agent span': root.id, "Vendor's agent id": root.nativeId ?? NOT_EXPORTED }),
    Transcript: root.transcriptPath,
  };
  const context = {
    Started: new Date(root.start).toISOString(),
    Vendor: turn.vendor,
    Version: turn.version ?? NOT_EXPORTED,
    "The turn's models": turn.models.join('\n') || NOT_EXPORTED,
    User: turn.user ?? NOT_EXPORTED,
    Team: turn.team ?? NOT_EXPORTED,
    Repository: turn.repository ?? NOT_EXPORTED,
    Branch: turn.branch ?? NOT_EXPORTED,
  };
  return (
    <Box padding={2}>
      <Stack direction="column" gap={3}>
        <Section title="Ids">
          <KeyValues values={ids} />
        </Section>
        <Section title="Context">
          <KeyValues values={context} />
        </Section>
        <Sources turn={turn} />
        {error && <ErrorState error={error} onRetry={reload} />}
        {data?.resources
          .filter((resource) => Object.keys(resource).length)
          .map((resource, i) => (
            <Section key={i} title="Resource attributes">
              <KeyValues values={resource} />
            </Section>
          ))}
      </Stack>
    </Box>
  );
}
