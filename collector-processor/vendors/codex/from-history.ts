import type { Outcome } from '../../../schema/turn';
import type { TelemetryRecord } from '../../record/record';
import type { KeepText } from '../../record/text';
import { asArray, asNumber, asObject, asString } from '../../record/values';
import { keepReadable, readInput, readOutput, usageOf } from './formats';
import type { Note } from './notes';

const OUTCOMES: readonly Outcome[] = ['ok', 'error', 'denied', 'interrupted', 'unknown'];

/** Reads the entries that `RolloutReader` makes. Undefined for any other. */
export function notesOfHistory({ attributes: facts, body, time }: TelemetryRecord, keep: KeepText): Note[] | undefined {
  const text = (name: string): string | undefined => asString(facts[name]);
  const content = asObject(body) ?? {};
  const [thread, call] = [text('thread'), text('call')];
  if (!thread) return undefined;
  const place = { thread, turn: text('turn') };
  const [start, end] = [asNumber(facts.start), asNumber(facts.end)];
  const outcome = OUTCOMES.find((known) => known === facts.outcome);

  switch (facts.type) {
    case 'start': {
      const [parentThread, session, rootTurn] = [text('parentThread'), text('session'), text('rootTurn')];
      const run: Note = {
        is: 'run',
        ...place,
        start: time,
        role: parentThread ? 'subagent' : 'main',
        session,
        parentThread,
        parentTurn: text('parentTurn'),
        rootTurn,
        type: text('agentType'),
        description: keep(content.taskName),
        trace: text('trace'),
        version: text('version'),
        branch: text('branch'),
        transcriptPath: text('path'),
      };
      // A subagent's usage is kept even if its parent's file is gone.
      const root: Note = { is: 'run', thread: session, turn: rootTurn };
      return parentThread && session && rootTurn && rootTurn !== place.turn ? [run, root] : [run];
    }
    case 'prompt':
      return [{ is: 'run', ...place, prompted: true, prompt: keepReadable(content.prompt, keep) }];
    case 'end':
      return [{ is: 'run', ...place, end: time, outcome, result: keep(content.result), error: keep(content.error) }];
    case 'usage': {
      const [input, output, read, written] = asArray(facts.tokens) ?? [];
      const usage = usageOf(input, output, read, written);
      const call = {
        id: text('id'),
        responseId: text('responseId'),
        model: text('model'),
        result: keep(content.result),
      };
      return usage && [{ is: 'usage', ...place, ...call, start, end: time, usage }];
    }
    case 'compaction':
      return [{ is: 'compaction', ...place, start, end: time }];
    case 'tool': {
      if (!call) return undefined;
      const name = text('name');
      const input = readInput(name, content.input, keep);
      input.editedFile ??= keep(content.editedFile);
      input.mentions = asArray(facts.mentions)?.map(String);
      return [
        { ...input, is: 'tool', ...place, call, name, start: time, end, outcome, ...readOutput(content.result, keep) },
      ];
    }
    case 'launch': {
      const child = text('child');
      return child ? [{ is: 'launch', child, parentThread: thread, call }] : undefined;
    }
    default:
      return undefined;
  }
}
