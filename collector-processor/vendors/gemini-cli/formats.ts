// Conventions that Gemini CLI's spans, logs, hooks and transcripts share.
import type { Json, JsonObject } from '../../../schema/json';
import type { Outcome } from '../../../schema/turn';
import type { KeepText, TextRef } from '../../record/text';
import { asArray, asCount, asObject, asString, parseEmbedded } from '../../record/values';
import { MAIN, type CompletionNote, type ToolNote } from './notes';

export const LAUNCHER = 'invoke_agent';
export const SHELL = 'run_shell_command';
const EDITORS = new Set(['write_file', 'replace']);
/** The exit code is among the last lines of a command's output. */
const FOOTER_LENGTH = 300;

/** A subagent's prompt id is `<agent id>#<step>`. The main agent's has eight signs, or none. */
export function agentOf(promptId: Json | undefined): string | undefined {
  const id = asString(promptId);
  return id && (/^(.*[^#])#\d+(-\w+)?$/.exec(id)?.[1] ?? MAIN);
}

/** Takes Gemini's counts, in which the prompt includes the cache and the reply excludes the thoughts. */
export function usageOf(tokens: Record<string, Json | undefined>): Pick<CompletionNote, 'usage' | 'counts'> {
  const [input, output = 0, cached, thoughts = 0, tool = 0] = ['input', 'output', 'cached', 'thoughts', 'tool'].map(
    (kind) => asCount(tokens[kind]),
  );
  if (!input) return {};
  return {
    counts: `${input}/${output}`,
    usage: { input: input + tool - (cached ?? 0), output: output + thoughts, cacheRead: cached },
  };
}

export function objectsIn(value: Json | undefined): JsonObject[] {
  return (asArray(value) ?? [value]).map(asObject).filter((item) => item !== undefined);
}

/** A string, or the text of parts that are not thoughts. */
export function textIn(content: Json | undefined): string | undefined {
  if (typeof content === 'string') return asString(content);
  return asString(
    objectsIn(content)
      .map((part) => (part.thought ? '' : (asString(part.text) ?? '')))
      .join(''),
  );
}

/** The text of the parts that answer a tool call. */
export function responseIn(parts: Json | undefined): string | undefined {
  const response = asObject(asObject(objectsIn(parts)[0]?.functionResponse)?.response);
  return asString(response?.output ?? response?.error) ?? textIn(parts);
}

/** What a call's arguments say. */
export function readInput(name: string | undefined, input: Json | undefined, keep: KeepText): Partial<ToolNote> {
  const args = asObject(input) ?? {};
  if (name === LAUNCHER) return { input: keep(input), agentType: asString(args.agent_name), task: keep(args.prompt) };
  return { input: keep(input), editedFile: EDITORS.has(name ?? '') ? keep(args.file_path) : undefined };
}

/** A tool's output, without what is there only for the model. */
export function readOutput(name: string | undefined, output: string | undefined, keep: KeepText): Partial<ToolNote> {
  let text = output?.replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, '');
  if (name === SHELL) text = text?.replace(/^Output: |\nProcess Group PGID: \d+$/g, '');
  const answer =
    name === LAUNCHER ? text?.replace(/^Subagent '.*' finished\.\nTermination Reason: \w+\nResult:\n/, '') : text;
  return { result: keep(text), answer: answer === text ? undefined : keepAnswer(answer, keep) };
}

/** The general subagent hands back `{"response": …}`. */
export function keepAnswer(answer: Json | undefined, keep: KeepText): TextRef | undefined {
  const [only, ...others] = Object.values(asObject(parseEmbedded(answer)) ?? {});
  return keep(typeof only === 'string' && !others.length ? only : answer);
}

/** The API's errors are JSON, with the sentence inside. */
export function keepApiError(error: string | undefined, keep: KeepText): TextRef | undefined {
  const { code, message } = asObject(asObject(parseEmbedded(error))?.error) ?? {};
  return keep(asString(message) && asCount(code) ? `HTTP ${String(code)}: ${String(message)}` : error);
}

/** Gemini CLI reports success for a command that exits with an error, and for a subagent that dies. */
export function outcomeOf(
  name: string | undefined,
  status: Json | undefined,
  output: string | undefined,
): Outcome | undefined {
  if (status === 'cancelled')
    return /^\[Operation Cancelled\] Reason: User (denied|did not allow)/.test(output ?? '') ? 'denied' : 'interrupted';
  if (status === 'error') return /^Tool execution (denied|blocked)/.test(output ?? '') ? 'denied' : 'error';
  if (status !== 'success') return undefined;
  if (name === LAUNCHER) return /^Subagent '.*' failed\./.test(output ?? '') ? 'error' : 'ok';
  if (name !== SHELL) return 'ok';
  if (output === undefined) return 'unknown';
  if (/^(<untrusted_context>\n)?Command was (automatically )?cancelled/.test(output)) return 'interrupted';
  const footer =
    /^(Exit Code: -?[1-9]\d*|Signal: [1-9A-Z]\w*)\n?((Signal|Background PIDs|Process Group PGID): .*\n?)*(<\/untrusted_context>)?(?![^])/m;
  return footer.test(output.slice(-FOOTER_LENGTH)) ? 'error' : 'ok';
}

export function isCancellation(message: string | undefined): boolean {
  return /^AbortError|\b(operation|request) (was )?(aborted|cancelled)|user aborted/i.test(message ?? '');
}
