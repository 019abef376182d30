import { Box, Stack, Text } from '@grafana/ui';
import type { ReactElement, ReactNode } from 'react';
import { ErrorState } from '../../common/states';
import { useTurn } from '../state/context';
import { useCommonStyles } from '../styles';
import { FeedbackForm, OtherFeedback } from './Feedback';
import { Findings } from './Findings';
import { Scores } from './Scores';
import { useEvaluationStyles } from './styles';
import { TokenUse } from './TokenUse';
import { Wholeness } from './Wholeness';

function Part({ title, children }: { title: string; children: ReactNode }): ReactElement {
  const styles = useEvaluationStyles();
  return (
    <section aria-label={title} className={styles.stack}>
      <Text element="h2" variant="h5">
        {title}
      </Text>
      {children}
    </section>
  );
}

export function EvaluationTab(): ReactElement {
  const common = useCommonStyles();
  const { scope, remarks } = useTurn();
  const { findings, scores, scoresError } = remarks;
  return (
    <Box padding={2}>
      <Stack direction="column" gap={3}>
        <Part title="Findings">
          {!findings.length && (
            <span className={common.note}>
              None. The rules look for repeated calls, streaks of errors, cache misses, and subagents that failed,
              returned nothing, were abandoned, ran far past their usual cost or edited one file in parallel.
            </span>
          )}
          <Findings findings={findings} />
        </Part>
        <Part title="Feedback">
          <FeedbackForm agent={scope.root} />
          <OtherFeedback />
        </Part>
        <Part title="Is this turn whole?">
          <Wholeness />
        </Part>
        <Part title="Where the tokens went">
          <TokenUse />
        </Part>
        <Part title="Scores">
          {scoresError && <ErrorState error={scoresError} title="Could not load the scores" />}
          {!scores.length && !scoresError && (
            <span className={common.note}>
              None. An evaluator can send them as <span className={common.code}>gen_ai.evaluation.result</span> events.
            </span>
          )}
          <Scores scores={scores} linked />
        </Part>
      </Stack>
    </Box>
  );
}
