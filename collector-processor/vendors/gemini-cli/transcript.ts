import { join } from 'node:path';
import type { TranscriptReader } from '../adapter';
import { stepsFromHistory } from '../history-steps';
import { ChatReader } from './chat';
import { extract } from './extract';
import { observe } from './observe';

/** Each project has a folder in here, with its sessions in `chats`. */
export function chatsRoot(home: string, env: NodeJS.ProcessEnv): string {
  return join(env.GEMINI_CLI_HOME || home, '.gemini', 'tmp');
}

export const transcripts: TranscriptReader = {
  roots: (home, env) => [chatsRoot(home, env)],
  steps: (lines, run) => stepsFromHistory(lines, new ChatReader(), { extract, observe }, run),
};
