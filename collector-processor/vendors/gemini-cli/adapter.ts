import type { Adapter } from '../adapter';
import { extract } from './extract';
import type { Note } from './notes';
import { observe } from './observe';
import { transcripts } from './transcript';

const WHERE = 'under `telemetry` in Gemini CLI’s settings.json';
const NO_USAGE = `Gemini CLI’s usage is in its logs. Set \`enabled: true\` ${WHERE}, or run \`turntree import\`.`;

export const geminiCli: Adapter<Note[]> = {
  id: 'gemini-cli',
  label: 'Gemini CLI',
  notExported: {
    prompt: `Set \`logPrompts: true\` ${WHERE} to export prompts.`,
    reply: `Set \`logPrompts: true\` ${WHERE} to export replies. A reply that only calls tools has no text.`,
    toolInput: `Set \`logPrompts: true\` ${WHERE} to export tool arguments.`,
    toolResult: `Set \`traces: true\` and \`logPrompts: true\` ${WHERE} to export tool output.`,
    llmCalls: NO_USAGE,
    tokens: NO_USAGE,
    cacheWrite: 'Gemini reports no cache writes.',
    cost: 'Gemini CLI exports no cost, and the price catalogue does not know this model.',
  },
  owns: ({ source, name, resource, scope }) =>
    source === 'hook' || source === 'history'
      ? name === 'gemini-cli'
      : resource['service.name'] === 'gemini-cli' || scope === 'gemini-cli',
  extract,
  observe,
  resumeCommand: (session) => ['gemini', '--resume', session],
  transcripts,
};
