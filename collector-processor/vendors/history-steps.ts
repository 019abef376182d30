import type { TranscriptStep } from '../../schema/api';
import type { Json, JsonObject } from '../../schema/json';
import { groupBy } from '../record/collections';
import { textRef, type KeepText, type TextRef } from '../record/text';
import type { Adapter, Fact, TranscriptRun } from './adapter';
import type { HistoryEntry } from './history';
import type { LlmObservation, Observation, ToolObservation } from './observation';
import { bestOf, combine } from './reports';

/** Turns the rows of one file into history entries. */
export interface RowReader {
  read(row: JsonObject): HistoryEntry[];
  /** What was held back for rows that never came. */
  finish(): HistoryEntry[];
}

export async function* entriesOf(
  batches: AsyncIterable<JsonObject[]> | Iterable<JsonObject[]>,
  reader: RowReader,
): AsyncGenerator<HistoryEntry[]> {
  for await (const rows of batches) yield rows.flatMap((row) => reader.read(row));
  yield reader.finish();
}

/** Reads a transcript as an import would, so both show the same steps, and gives those of one run. */
export async function* stepsFromHistory<Data>(
  lines: AsyncIterable<JsonObject>,
  reader: RowReader,
  adapter: Pick<Adapter<Data>, 'extract' | 'observe'>,
  wanted: TranscriptRun,
): AsyncGenerator<TranscriptStep> {
  const texts = new Map<TextRef | undefined, string>();
  const keep: KeepText = (value: Json | undefined) => {
    if (value === undefined || value === null) return undefined;
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    const ref = textRef(text);
    texts.set(ref, text);
    return ref;
  };
  const textOf = (ref: TextRef | undefined): string | null => texts.get(ref) ?? null;

  const facts: Fact<Data>[] = [];
  const add = ({ time, facts: attributes, content: body }: HistoryEntry): void => {
    const origin = { id: String(facts.length), source: 'history', time } as const;
    const { key, fact } = adapter.extract({ ...origin, name: '', resource: {}, attributes, body }, keep);
    if (fact !== undefined) facts.push({ ...origin, key, data: fact });
  };
  for await (const row of lines) reader.read(row).forEach(add);
  reader.finish().forEach(add);

  const observations = adapter.observe(facts.sort((a, b) => a.time - b.time));
  const things = [...groupBy(observations, ({ kind, key }) => `${kind} ${key}`).values()].map((parts) =>
    combine(parts.sort((a, b) => b.rank - a.rank)),
  );
  const kind = wanted.role === 'main' ? 'turn' : 'agent';
  const run = bestOf(things, (thing) =>
    thing.kind === kind && !isSideCalls(thing) ? 1 / (1 + Math.abs((thing.start ?? 0) - wanted.start)) : -1,
  );
  if (run?.kind !== 'turn' && run?.kind !== 'agent') return;

  const start = run.start ?? null;
  const input = textOf(run.prompt);
  if (input) yield { kind: 'prompt', name: 'Prompt', start, end: start, status: 'ok', input, result: null };
  const calls = things.filter((thing): thing is Call => 'owner' in thing && thing.owner === run.key);
  for (const call of calls.sort((a, b) => (a.start ?? a.end ?? 0) - (b.start ?? b.end ?? 0))) {
    const outcome = call.outcome ?? (call.end === undefined && wanted.end === null ? 'open' : 'unknown');
    yield {
      kind: call.kind === 'llm' ? 'llm_call' : 'tool_call',
      name: (call.kind === 'llm' ? call.model : call.name) ?? 'model',
      nativeId: call.nativeId,
      start: call.start ?? null,
      end: call.end ?? null,
      status: outcome === 'open' ? 'running' : outcome,
      input: call.kind === 'tool' ? textOf(call.input) : null,
      result: textOf(call.result ?? call.error),
    };
  }
}

type Call = LlmObservation | ToolObservation;

function isSideCalls(thing: Observation): boolean {
  return thing.kind === 'agent' && thing.role === 'system';
}
