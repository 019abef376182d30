import type { Source } from '../../../schema/turn';
import type { TelemetryRecord } from '../../record/record';
import type { KeepText } from '../../record/text';
import { asString } from '../../record/values';
import type { Extraction } from '../adapter';
import { notesOfHistory } from './from-history';
import { notesOfHook } from './from-hooks';
import { notesOfLog } from './from-logs';
import { notesOfSpan } from './from-spans';
import type { Note } from './notes';

const READERS: Record<Source, (record: TelemetryRecord, keep: KeepText) => Note[] | undefined> = {
  span: notesOfSpan,
  log: notesOfLog,
  hook: notesOfHook,
  history: notesOfHistory,
  metric: () => [],
  feedback: () => [],
};

function threadsIn(note: Note): (string | undefined)[] {
  const { thread, session, parentThread, child }: Record<string, unknown> = { ...note };
  return [thread, parentThread, session, child].map(asString);
}

function isFailure(note: Note): boolean {
  if (note.is === 'attempt') return note.failed !== undefined;
  return note.is === 'tool' && (note.outcome === 'error' || note.outcome === 'denied');
}

/** A record is stored under its thread, or else its trace, and links every thread and trace that it names. */
export function extract(record: TelemetryRecord, keep: KeepText): Extraction<Note[]> {
  const { source, attributes, traceId } = record;
  const notes = READERS[source](record, keep);
  if (source === 'span' && !notes?.length) return { key: traceId ?? '' };
  const own =
    attributes['conversation.id'] ?? attributes.sender_thread_id ?? attributes.agent_id ?? attributes.session_id;
  const keys = new Set(
    [asString(own), ...(notes ?? []).flatMap(threadsIn), traceId].filter((key) => key !== undefined),
  );
  const [key = '', ...links] = keys;

  const extraction: Extraction<Note[]> = notes?.length && key ? { key, links, fact: notes } : { key };
  if (!notes)
    extraction.unknown = asString(attributes['event.name'] ?? attributes.hook_event_name ?? attributes.type) ?? source;
  if (source === 'log' && key) {
    const noise = notes !== undefined && notes.every((note) => note.is === 'thread');
    extraction.log = { scope: key, noise, level: notes?.some(isFailure) ? 'error' : undefined };
  }
  return extraction;
}
