import { isToolError } from '../../../schema/rollup';
import type { Source } from '../../../schema/turn';
import type { TelemetryRecord } from '../../record/record';
import type { KeepText } from '../../record/text';
import { asString } from '../../record/values';
import type { Extraction } from '../adapter';
import { agentOf } from './formats';
import { notesOfHistory } from './from-history';
import { notesOfHook } from './from-hooks';
import { NOISE, notesOfLog } from './from-logs';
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

/** Every record names its session, also inside a subagent. After `/clear`, the resource still names the first one. */
export function extract(record: TelemetryRecord, keep: KeepText): Extraction<Note[]> {
  const { source, attributes, resource } = record;
  const session = asString(
    attributes['session.id'] ?? attributes['gen_ai.conversation.id'] ?? attributes.session_id ?? resource['session.id'],
  );
  const notes = READERS[source](record, keep);
  const event = asString(attributes['event.name'] ?? attributes.hook_event_name ?? attributes.type);

  const extraction: Extraction<Note[]> = { key: session ?? '' };
  if (!notes || (notes.length && !session)) extraction.unknown = event ?? record.name;
  if (!session) return extraction;
  if (notes?.length) extraction.fact = notes;
  if (source === 'log') {
    const failed = notes?.some(
      (note) => note.is === 'failure' || ('outcome' in note && note.outcome && isToolError(note.outcome)),
    );
    const scope = asString(attributes.agent_id) || agentOf(attributes.prompt_id) || session;
    extraction.log = { scope, noise: NOISE.test(event ?? ''), level: failed ? 'error' : undefined };
  }
  return extraction;
}
