import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { TranscriptStep } from '../../../schema/api';
import type { JsonObject } from '../../../schema/json';
import { asArray, asObject, asString } from '../../record/values';
import type { TranscriptReader } from '../adapter';
import { runByPrompt, untimedStep } from '../run-by-prompt';

/** The hooks know these tools by other names, and a step is paired with its stored call by name. */
const HOOK_NAMES = new Map([
  ['Glob', 'Grep'],
  ['ReadFile', 'Read'],
]);

/** Cursor wraps what the user typed, and puts its own notes around it. */
function typedIn(text: string): string {
  const [open, close] = [text.indexOf('<user_query>'), text.lastIndexOf('</user_query>')];
  return (open >= 0 && close > open ? text.slice(open + '<user_query>'.length, close) : text).trim();
}

/** A transcript holds no times, no call ids and no tool results. */
async function* stepsIn(lines: AsyncIterable<JsonObject>): AsyncGenerator<TranscriptStep> {
  for await (const { role, message } of lines) {
    const blocks = (asArray(asObject(message)?.content) ?? []).map((block) => asObject(block) ?? {});
    const text = blocks.map((block) => asString(block.text) ?? '').join('\n');
    if (role === 'user' && text.trim()) yield untimedStep({ kind: 'prompt', name: 'Prompt', input: typedIn(text) });
    if (role !== 'assistant') continue;
    // Cursor writes this word in place of the model's reasoning.
    yield untimedStep({ kind: 'llm_call', name: 'model', result: text.replaceAll('[REDACTED]', '').trim() || null });
    for (const { name, input } of blocks.filter((block) => block.type === 'tool_use')) {
      const args = input === undefined ? null : JSON.stringify(input);
      const tool = asString(name) ?? 'tool';
      yield untimedStep({ kind: 'tool_call', name: HOOK_NAMES.get(tool) ?? tool, status: 'unknown', input: args });
    }
  }
}

/** Not the project folders themselves, which also hold the credentials of MCP servers. */
function roots(home: string): string[] {
  const projects = join(home, '.cursor', 'projects');
  return existsSync(projects) ? readdirSync(projects).map((name) => join(projects, name, 'agent-transcripts')) : [];
}

export const cursorTranscripts: TranscriptReader = {
  roots,
  steps: (lines, run) => (run.role === 'main' ? runByPrompt(stepsIn(lines), run) : stepsIn(lines)),
};
