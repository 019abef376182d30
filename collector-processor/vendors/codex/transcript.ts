import { join } from 'node:path';
import type { TranscriptReader } from '../adapter';
import { stepsFromHistory } from '../history-steps';
import { extract } from './extract';
import { observe } from './observe';
import { RolloutReader } from './rollout';

export function rolloutFolders(home: string, env: NodeJS.ProcessEnv): string[] {
  return ['sessions', 'archived_sessions'].map((name) => join(env.CODEX_HOME || join(home, '.codex'), name));
}

export const transcripts: TranscriptReader = {
  roots: rolloutFolders,
  steps: (lines, run) => stepsFromHistory(lines, new RolloutReader(), { extract, observe }, run),
};
