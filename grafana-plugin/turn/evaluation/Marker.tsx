import { css } from '@emotion/css';
import { Icon } from '@grafana/ui';
import type { ReactElement } from 'react';
import { FINDINGS, RATINGS } from '../../../schema/evaluation';
import type { ShownSpan } from '../model/scope';
import { useTurn } from '../state/context';
import { themedStyles } from '../styles';
import { scoreText } from './Scores';

/** Small signs in a row, for its findings, scores and feedback. */
export function Marker({ span }: { span: ShownSpan }): ReactElement | null {
  const styles = useStyles();
  const { findings = [], scores = [] } = useTurn().remarks.bySpan.get(span.id) ?? {};
  const ratings = new Set(span.kind === 'agent' ? span.feedback?.map(({ rating }) => rating) : []);
  if (!findings.length && !scores.length && !ratings.size) return null;
  const sign = (icon: 'exclamation-triangle' | 'star' | `thumbs-${'up' | 'down'}`, label: string): ReactElement => (
    <span key={icon} role="img" aria-label={label} title={label} data-icon={icon}>
      <Icon name={icon} size="sm" />
    </span>
  );
  return (
    <span className={styles.marker}>
      {findings.length > 0 &&
        sign('exclamation-triangle', `Finding: ${[...new Set(findings.map(({ kind }) => FINDINGS[kind]))].join(', ')}`)}
      {scores.length > 0 && sign('star', `Score: ${scores.map(scoreText).join(', ')}`)}
      {[...ratings].map((rating) => sign(`thumbs-${rating}`, RATINGS[rating]))}
    </span>
  );
}

const useStyles = themedStyles(({ colors, spacing }) => ({
  marker: css({
    display: 'inline-flex',
    flexShrink: 0,
    gap: spacing(0.5),
    color: colors.text.secondary,
    '> span': { display: 'inline-flex' },
    '[data-icon=exclamation-triangle]': { color: colors.warning.text },
  }),
}));
