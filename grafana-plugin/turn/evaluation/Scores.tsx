import type { ReactElement } from 'react';
import type { Score } from '../../../schema/evaluation';
import { useCommonStyles } from '../styles';
import { FirstFew } from './FirstFew';
import { SpanLink } from './SpanLink';
import { useEvaluationStyles } from './styles';

/** `relevance 0.8 (pass)`. */
export function scoreText({ name, value, label, error }: Score): string {
  const said = value === null ? label : `${Number(value.toPrecision(6))}${label ? ` (${label})` : ''}`;
  return `${name} ${said ?? (error ? `failed: ${error}` : 'has no value')}`;
}

export function Scores({ scores, linked }: { scores: Score[]; linked?: boolean }): ReactElement {
  const [styles, common] = [useEvaluationStyles(), useCommonStyles()];
  return (
    <FirstFew items={scores} count={10}>
      {(score, i) => (
        <article key={i} className={styles.card}>
          <span className={common.name}>{scoreText(score)}</span>
          {score.explanation && <div className={styles.said}>{score.explanation}</div>}
          {linked && <SpanLink id={score.spanId} />}
        </article>
      )}
    </FirstFew>
  );
}
