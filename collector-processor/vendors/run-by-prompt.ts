import type { TranscriptStep } from '../../schema/api';
import type { TranscriptRun } from './adapter';

/** Enough of a prompt to tell it from others when a secret further on is masked. */
const OPENING_LENGTH = 24;

export function untimedStep(fields: Pick<TranscriptStep, 'kind' | 'name'> & Partial<TranscriptStep>): TranscriptStep {
  return { start: null, end: null, status: 'ok', input: null, result: null, ...fields };
}

/** 0 is no match. A run is never earlier in the file than in the store, which may lack the first ones. */
function likeness(prompt: string, place: number, run: TranscriptRun): number {
  const wanted = run.prompt?.trim();
  if (wanted === undefined) return Number(place === run.turnIndex);
  const text = prompt === wanted ? 4 : prompt.startsWith(wanted.slice(0, OPENING_LENGTH)) ? 2 : 0;
  return text && text + Number(place >= run.turnIndex);
}

/** For a transcript with neither ids nor times: the steps from the run's prompt up to the next prompt. */
export async function* runByPrompt(
  steps: AsyncIterable<TranscriptStep>,
  run: TranscriptRun,
): AsyncGenerator<TranscriptStep> {
  let best: TranscriptStep[] = [];
  let [bestLikeness, place, isBest] = [0, 0, false];
  for await (const step of steps) {
    if (step.kind === 'prompt') {
      const own = likeness(step.input?.trim() ?? '', ++place, run);
      isBest = own > bestLikeness;
      if (isBest) [best, bestLikeness] = [[], own];
    }
    if (isBest) best.push(step);
  }
  yield* best;
}
