import type { FileHandle } from 'node:fs/promises';
import type { TranscriptReply, TranscriptStep } from '../../../schema/api';
import type { JsonObject } from '../../../schema/json';
import { MAX_NESTING, nestsDeeperThan } from '../../record/limits';
import { cutText } from '../../record/text';
import type { Redactor } from '../../redact/redactor';
import type { TranscriptReader, TranscriptRun } from '../../vendors/adapter';
import { readJsonLines } from '../../vendors/json-lines';
import { openTranscript, Unreadable } from './open';

export const MAX_FILE_BYTES = 256 * 2 ** 20;
export const MAX_TEXT_LENGTH = 65_536;
/** Characters of JSON in one reply. */
export const MAX_REPLY_LENGTH = 16 * 2 ** 20;

export interface TranscriptRequest {
  path: string;
  roots: readonly string[];
  reader: TranscriptReader;
  run: TranscriptRun;
  redactor: Redactor;
}

export function unavailable(explanation: string): TranscriptReply {
  return { state: 'unavailable', explanation, steps: [] };
}

/** Reads one run's steps from its file, masked and within the limits. Nothing is stored. */
export async function readTranscript(request: TranscriptRequest): Promise<TranscriptReply> {
  let file: FileHandle | undefined;
  try {
    file = await openTranscript(request.path, request.roots);
    if ((await file.stat()).size <= MAX_FILE_BYTES) return await readSteps(file, request);
    return unavailable(`The transcript is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB, so it is not read.`);
  } catch (error) {
    if (error instanceof Unreadable) return unavailable(error.message);
    throw error;
  } finally {
    await file?.close();
  }
}

async function readSteps(file: FileHandle, { reader, run, redactor }: TranscriptRequest): Promise<TranscriptReply> {
  let damaged = 0;
  async function* lines(): AsyncGenerator<JsonObject> {
    const bytes = file.createReadStream({ end: MAX_FILE_BYTES, autoClose: false });
    for await (const rows of readJsonLines(bytes, () => damaged++)) {
      for (const row of rows) {
        if (nestsDeeperThan(row, MAX_NESTING)) damaged++;
        else yield row;
      }
    }
  }

  const steps: TranscriptStep[] = [];
  const problems: string[] = [];
  let length = 0;
  for await (const step of reader.steps(lines(), run)) {
    const served = fitToServe(step, redactor);
    length += JSON.stringify(served).length;
    if (length > MAX_REPLY_LENGTH) {
      problems.push(`The run is too long to show whole. These are its first ${steps.length} steps.`);
      break;
    }
    steps.push(served);
  }

  if (damaged) {
    problems.push(
      `${damaged === 1 ? 'One line of the transcript is' : `${damaged} lines of the transcript are`} half-written or damaged.`,
    );
  }
  if (!steps.length) return unavailable(['The transcript holds nothing of this run.', ...problems].join(' '));
  return { state: problems.length ? 'partial' : 'whole', explanation: problems.join(' ') || null, steps };
}

/** A text is masked before it is cut: half a secret no longer looks like one. */
function fitToServe(step: TranscriptStep, redactor: Redactor): TranscriptStep {
  const fit = (text: string): string => {
    const masked = redactor.mask(text);
    if (masked.length <= MAX_TEXT_LENGTH) return masked;
    return `${cutText(masked, MAX_TEXT_LENGTH)}… [cut by Turntree: ${masked.length} characters]`;
  };
  const { name, nativeId, input, result } = step;
  return {
    ...step,
    name: fit(name),
    nativeId: nativeId && fit(nativeId),
    input: input && fit(input),
    result: result && fit(result),
  };
}
