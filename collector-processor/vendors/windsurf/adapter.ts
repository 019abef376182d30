import type { Adapter } from '../adapter';
import { extract, type WindsurfFact } from './facts';
import { observe } from './observe';
import { windsurfTranscripts } from './transcript';

const MINIMAL = 'It was not sent. Run `turntree install windsurf --capture full` to send texts.';

export const windsurf: Adapter<WindsurfFact> = {
  id: 'windsurf',
  label: 'Windsurf',
  notExported: {
    prompt: MINIMAL,
    reply: MINIMAL,
    toolInput: MINIMAL,
    toolResult: 'Windsurf’s hooks carry no output or exit code. The transcript has them.',
    llmCalls: 'Windsurf does not export its model calls.',
    tokens: 'Windsurf does not export tokens.',
    cacheWrite: 'Windsurf does not export tokens.',
    cost: 'Windsurf exports neither cost nor tokens.',
    subagents: 'Windsurf does not export subagents.',
  },
  owns: ({ source, name }) => source === 'hook' && name === 'windsurf',
  extract,
  observe,
  transcripts: windsurfTranscripts,
};
