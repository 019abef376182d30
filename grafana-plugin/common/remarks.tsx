// How findings and feedback are marked, in the lists and on a turn's page.
import type { ReactElement } from 'react';
import { FINDINGS, RATINGS, type FindingKind, type Rating } from '../../schema/evaluation';
import { Chip } from './Chip';

/** Names a finding where there is one kind, and counts the kinds where there are more. */
export function FindingsChip({ kinds }: { kinds: readonly FindingKind[] }): ReactElement | null {
  const labels = [...new Set(kinds)].map((kind) => FINDINGS[kind]);
  if (!labels.length) return null;
  const text = labels.length > 1 ? `${labels[0]} +${labels.length - 1}` : labels[0];
  return <Chip color="orange" icon="exclamation-triangle" text={text} title={labels.join(', ')} />;
}

export function RatingChips({ ratings }: { ratings: readonly Rating[] }): ReactElement {
  return (
    <>
      {[...new Set(ratings)].map((rating) => (
        <Chip key={rating} icon={`thumbs-${rating}`} text={rating} title={RATINGS[rating]} />
      ))}
    </>
  );
}
