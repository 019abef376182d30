import type { ReactElement } from 'react';
import type { ShownSpan } from '../model/scope';
import { useTurn } from '../state/context';
import { Section } from '../text/blocks';
import { Findings } from './Findings';
import { Scores } from './Scores';

/** A span's findings and scores, in its detail. */
export function SpanRemarks({ span }: { span: ShownSpan }): ReactElement {
  const { findings = [], scores = [] } = useTurn().remarks.bySpan.get(span.id) ?? {};
  return (
    <>
      {findings.length > 0 && (
        <Section title="Findings">
          <Findings findings={findings} />
        </Section>
      )}
      {scores.length > 0 && (
        <Section title="Scores">
          <Scores scores={scores} />
        </Section>
      )}
    </>
  );
}
