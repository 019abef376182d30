import { dateTimeFormat } from '@grafana/data';
import { config } from '@grafana/runtime';
import { Button, Stack, TextArea } from '@grafana/ui';
import { useRef, useState, type ReactElement } from 'react';
import { MAX_NOTE_LENGTH, RATINGS, type FeedbackRequest, type Rating } from '../../../schema/evaluation';
import { RatingChips } from '../../common/remarks';
import type { ShownAgent } from '../model/scope';
import { useTurn } from '../state/context';
import { useCommonStyles } from '../styles';
import { FirstFew } from './FirstFew';
import { SpanLink } from './SpanLink';
import { useEvaluationStyles } from './styles';

/** The collector answers once feedback is safe, a moment before it shows. */
const SHOWS_AFTER_MS = 400;

/** The built-in viewer has no users. */
const readerName = (): string => config.bootData.user.login ?? '';

type Given = Required<Omit<FeedbackRequest, 'reader'>>;

export function FeedbackForm({ agent }: { agent: ShownAgent }): ReactElement {
  const common = useCommonStyles();
  const { api, turn, reload } = useTurn();
  const stored = agent.feedback?.find(({ reader }) => reader === readerName());
  const [saved, setSaved] = useState<Given>();
  const [draft, setDraft] = useState<string>();
  const [error, setError] = useState<Error>();
  const saving = useRef(Promise.resolve());
  const given: Given = saved ?? stored ?? { rating: null, note: '' };
  const note = draft ?? given.note;
  const unsaved = note.trim() !== given.note;

  /** One after the other, so that the last click stands. */
  function save(rating: Rating | null): void {
    setDraft(note);
    saving.current = saving.current
      .then(async () => {
        const next = { rating, note: rating ? note.trim() : '' };
        await api.post(`turns/${turn.id}/agents/${agent.id}/feedback`, { ...next, reader: readerName() });
        setSaved(next);
        setError(undefined);
        setTimeout(() => reload?.(), SHOWS_AFTER_MS);
      })
      .catch(setError);
  }

  const done = saved && (saved.rating ? !unsaved && 'Saved.' : 'Taken back.');
  const hint = [done, unsaved && !given.rating && 'Choose a thumb to save the note.'].filter(Boolean).join(' ');
  return (
    <Stack direction="column" gap={1}>
      <TextArea
        aria-label="Note"
        placeholder={`What did this ${agent.role === 'main' ? 'turn' : 'subagent'} do well or badly? (optional)`}
        rows={2}
        maxLength={MAX_NOTE_LENGTH}
        value={note}
        onChange={(event) => setDraft(event.currentTarget.value)}
      />
      <Stack alignItems="center" wrap="wrap">
        {(['up', 'down'] as const).map((rating) => (
          <Button
            key={rating}
            size="sm"
            icon={`thumbs-${rating}`}
            variant={given.rating === rating ? 'primary' : 'secondary'}
            aria-pressed={given.rating === rating}
            onClick={() => save(given.rating === rating && !unsaved ? null : rating)}
          >
            {RATINGS[rating]}
          </Button>
        ))}
        {given.rating && unsaved && (
          <Button size="sm" variant="secondary" onClick={() => save(given.rating)}>
            Save note
          </Button>
        )}
        <span role="status" className={error ? common.failure : common.note}>
          {error ? `Not saved. ${error.message}` : hint}
        </span>
      </Stack>
    </Stack>
  );
}

/** All feedback in the scope but that which the form shows. */
export function OtherFeedback(): ReactElement {
  const [styles, common] = [useEvaluationStyles(), useCommonStyles()];
  const { agents, root } = useTurn().scope;
  const all = agents.flatMap(({ id, feedback = [] }) => feedback.map((one) => ({ ...one, id })));
  return (
    <FirstFew items={all.filter(({ id, reader }) => id !== root.id || reader !== readerName())} count={10}>
      {({ id, rating, note, reader, time }) => (
        <article key={`${id} ${reader}`} className={styles.card}>
          <div className={common.line}>
            <RatingChips ratings={[rating]} />
            <span className={common.note}>{[reader, dateTimeFormat(time)].filter(Boolean).join(', ')}</span>
          </div>
          {note && <div className={styles.said}>{note}</div>}
          {id !== root.id && <SpanLink id={id} />}
        </article>
      )}
    </FirstFew>
  );
}
