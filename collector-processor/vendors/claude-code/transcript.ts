import { join } from 'node:path';
import type { TranscriptStep } from '../../../schema/api';
import type { JsonObject } from '../../../schema/json';
import type { TranscriptReader, TranscriptRun } from '../adapter';
import { Conversation, type Item } from './transcript-rows';

/** How far a run's start, as telemetry has it, may lie from its prompt's row. */
const START_TOLERANCE_MS = 60_000;

export function transcriptFolders(home: string, env: NodeJS.ProcessEnv): string[] {
  const settingsFolders = new Set([env.CLAUDE_CONFIG_DIR || join(home, '.claude'), join(home, '.claude')]);
  return [...settingsFolders].map((folder) => join(folder, 'projects'));
}

function stepsOf(item: Item): TranscriptStep[] {
  if (item.kind === 'interrupt') return [];
  if (item.kind === 'prompt') {
    const { time, text } = item;
    return [{ kind: 'prompt', name: 'Prompt', start: time, end: time, status: 'ok', input: text, result: null }];
  }
  const call: TranscriptStep = {
    kind: 'llm_call',
    name: item.model ?? 'model',
    nativeId: item.id,
    start: item.start,
    end: item.time,
    status: item.failed ? 'error' : 'ok',
    input: null,
    result: item.text || null,
  };
  const tools = item.tools.map(({ id, name, start, end, outcome, input, output }): TranscriptStep => ({
    kind: 'tool_call',
    name,
    nativeId: id,
    start,
    end: end ?? null,
    status: outcome ?? 'unknown',
    input: input === undefined ? null : JSON.stringify(input),
    result: output ?? null,
  }));
  return [call, ...tools];
}

async function* itemsIn(lines: AsyncIterable<JsonObject>): AsyncGenerator<Item> {
  const conversation = new Conversation();
  for await (const row of lines) yield* conversation.add(row);
  yield* conversation.end();
}

/** The steps of each run in the file, from its prompt on. */
async function* runsIn(lines: AsyncIterable<JsonObject>): AsyncGenerator<TranscriptStep[]> {
  let steps: TranscriptStep[] = [];
  for await (const item of itemsIn(lines)) {
    if (item.kind === 'prompt' && steps.length) {
      yield steps;
      steps = [];
    }
    for (const step of stepsOf(item)) steps.push(step);
  }
  if (steps.length) yield steps;
}

/** The runs that share a call with the stored one, or else the one that started nearest to it. */
async function* steps(lines: AsyncIterable<JsonObject>, run: TranscriptRun): AsyncGenerator<TranscriptStep> {
  let nearest: TranscriptStep[] = [];
  let distance = START_TOLERANCE_MS;
  for await (const candidate of runsIn(lines)) {
    const apart = Math.abs(candidate[0]!.start! - run.start);
    if (candidate.some(({ nativeId }) => nativeId && run.callIds.has(nativeId))) {
      [nearest, distance] = [[], 0];
      yield* candidate;
    } else if (apart < distance) {
      [nearest, distance] = [candidate, apart];
    }
  }
  yield* nearest;
}

export const claudeCodeTranscripts: TranscriptReader = { roots: transcriptFolders, steps };
