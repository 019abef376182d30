import { Box, Stack, Text } from '@grafana/ui';
import type { ReactElement } from 'react';
import type { TurnReply } from '../../../schema/api';
import type { ShownAgent } from '../model/scope';
import { Sources } from '../MetadataTab';
import { Section } from '../text/blocks';

export interface EvaluationProps {
  turn: TurnReply;
  /** The main agent, or the subagent of a drill-in. */
  root: ShownAgent;
  onShowSpan: (spanId: string) => void;
}

export function EvaluationTab({ turn }: EvaluationProps): ReactElement {
  return (
    <Box padding={2}>
      <Stack direction="column" gap={3}>
        <Section title="Gaps in the telemetry">
          {!turn.gaps.length && <Text>None are known.</Text>}
          {turn.gaps.map(({ message, affectsSums }) => (
            <Text key={message} element="p">
              {message} {affectsSums && 'The sums may be too low.'}
            </Text>
          ))}
        </Section>
        <Sources turn={turn} />
      </Stack>
    </Box>
  );
}
