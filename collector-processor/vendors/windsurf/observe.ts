import { entry } from '../../record/collections';
import type { Fact } from '../adapter';
import type { Observation, ToolObservation, TurnObservation } from '../observation';
import type { WindsurfFact } from './facts';

type Event = Fact<WindsurfFact>;

const ORDER_AT_ONE_TIME = ['prompt', 'tool-start', 'tool-end', 'reply', 'transcript'];

/** The hook's time is finer, but only where it agrees with Windsurf's own, which may be in whole seconds. */
function timeOf({ data: { at }, time, untimed }: Event): number {
  return at === undefined || (!untimed && at % 1000 === 0 && time >= at && time < at + 1000) ? time : at;
}

function inOrder(facts: readonly Event[]): Event[] {
  const distinct = new Map(facts.toReversed().map((fact) => [fact.data.identity ?? fact.id, fact]));
  const phase = ({ data }: Event): number => ORDER_AT_ONE_TIME.indexOf(data.is);
  return [...distinct.values()].sort((a, b) => timeOf(a) - timeOf(b) || phase(a) - phase(b) || (a.id < b.id ? -1 : 1));
}

function turnFields(event: Event): Partial<TurnObservation> {
  const { is, input, result } = event.data;
  if (is === 'prompt') return { start: timeOf(event), prompt: input };
  return is === 'reply' || is === 'transcript' ? { end: timeOf(event), outcome: 'ok', result } : {};
}

function toolFields(event: Event): Partial<ToolObservation> {
  const { is, tool: name, input, result, editedFile } = event.data;
  const fields = { name, input, result, editedFile, start: timeOf(event) };
  // A command's hook has no exit code. The other hooks fire only for a call that went well.
  return is === 'tool-start'
    ? fields
    : { ...fields, end: timeOf(event), outcome: name === 'run_command' ? 'unknown' : 'ok' };
}

export function observe(facts: readonly Event[]): Observation[] {
  const transcriptPath = facts.findLast(({ data }) => data.transcript)?.data.transcript;
  const started = new Map<string, string[]>();
  let current: string | undefined;

  return inOrder(facts).flatMap((from): Observation[] => {
    const { is, session, execution, model, tool, subject, identity = from.id } = from.data;
    const turn = (current = execution ?? (is === 'prompt' ? identity : (current ?? identity)));
    // Empty usage says that the model calls are unknown, not that there were none.
    const own = {
      usage: {},
      kind: 'turn',
      key: turn,
      rank: 0,
      session,
      nativeId: execution,
      model,
      transcriptPath,
      attribution: 'hooks',
    } as const;
    if (is !== 'tool-start' && is !== 'tool-end') return [{ ...own, from, ...turnFields(from) }];

    // An end takes the latest start that is like it: an earlier one that got no end was refused, or failed.
    const waiting = entry(started, `${turn} ${tool} ${subject}`, (): string[] => []);
    const key = (is === 'tool-end' && waiting.pop()) || identity;
    if (is === 'tool-start') waiting.push(key);
    return [own, { kind: 'tool', key, rank: 0, from, owner: turn, ...toolFields(from) }];
  });
}
