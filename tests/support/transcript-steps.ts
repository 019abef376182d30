import { Readable } from 'node:stream';
import type { TranscriptReader, TranscriptRun } from '../../collector-processor/vendors/adapter';

/** What a reader makes of some lines, for the main agent of a first turn unless told otherwise. */
export async function stepsOf(reader: TranscriptReader, lines: object[], run: Partial<TranscriptRun> = {}) {
  const whole = {
    role: 'main',
    sessionId: 's',
    start: 0,
    end: null,
    prompt: null,
    callIds: new Set(),
    turnIndex: 1,
    ...run,
  };
  const steps = [];
  for await (const step of reader.steps(Readable.from(lines), whole as TranscriptRun)) steps.push(step);
  return steps;
}
