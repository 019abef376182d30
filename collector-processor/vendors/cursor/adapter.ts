import type { Adapter } from '../adapter';
import { extract, type CursorFact } from './facts';
import { observe } from './observe';
import { cursorTranscripts } from './transcript';

const MINIMAL = 'It was not sent. Run `turntree install cursor --capture full` to send texts.';

export const cursor: Adapter<CursorFact> = {
  id: 'cursor',
  label: 'Cursor',
  notExported: {
    prompt: MINIMAL,
    reply: 'Cursor sends the main agent’s reply with `--capture full`. A subagent’s is only in its transcript.',
    toolInput: MINIMAL,
    toolResult: MINIMAL,
    llmCalls: 'Cursor does not report single model calls.',
    tokens: 'Cursor reports tokens once, when a turn ends, and none for subagents.',
    cost: 'Cursor reports no cost, and there is no estimate for a subagent or for Auto mode, which hides the model.',
  },
  reportedTotals: 'The number of tool calls in Cursor’s subagentStop event.',
  // Cursor also runs the hooks that are set up for Claude Code, with its own payloads.
  owns: ({ source, name, attributes }) =>
    source === 'hook' && (name === 'cursor' || (name === 'claude-code' && attributes.cursor_version !== undefined)),
  extract,
  observe,
  transcripts: cursorTranscripts,
};
