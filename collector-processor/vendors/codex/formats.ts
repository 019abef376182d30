// Conventions that Codex's spans, logs, hooks and rollouts share.
import type { Json, JsonObject } from '../../../schema/json';
import type { Outcome } from '../../../schema/turn';
import type { KeepText, TextRef } from '../../record/text';
import { asCount, asObject, asString, parseEmbedded } from '../../record/values';
import { withoutCachedInput } from '../cached-input';
import type { Usage } from '../observation';
import type { ToolNote } from './notes';

/** In code mode, the model calls this tool with a script that calls the real ones. */
export const SCRIPT = 'exec';
export const SHELL = 'exec_command';
export const SPAWN = 'spawn_agent';
export const PATCH = 'apply_patch';
/** The calls that can start a run of a subagent. */
export const LAUNCHERS: ReadonlySet<string | undefined> = new Set([SPAWN, 'followup_task', 'send_input']);

const SHELLS = new Set([SHELL, 'write_stdin', 'shell', 'shell_command', 'local_shell']);
/** A tool's own header ends within this many characters. */
const HEADER_LENGTH = 300;
const HEADER =
  /^(?:(?:Chunk ID|Wall time|Process|Script|Exit code|Original token count|Total output lines)\b.*\n)+Output:\n*/;
const BAD_EXIT = /^(?:Process exited with code|Exit code:) (-?[1-9]\d*)/m;

/** Spans and hooks put the namespace before the name, and hooks call the shell `Bash`. */
export function toolName(value: Json | undefined): string | undefined {
  const name = asString(value);
  return name === 'Bash' ? SHELL : name?.replace(/^(collaboration|multi_agent_v1)/, '');
}

/** Early versions numbered the turns of each process from 0, which identifies nothing. */
export function turnId(value: Json | undefined): string | undefined {
  const id = asString(value);
  return id && !/^\d+$/.test(id) ? id : undefined;
}

/** Thread and turn ids are version 7 UUIDs, which begin with the time at which they were made. */
export function timeInId(id: string | undefined): number | undefined {
  const [, high, low] = /^([\da-f]{8})-([\da-f]{4})-7/.exec(id ?? '') ?? [];
  return high ? parseInt(high + low, 16) : undefined;
}

/** Takes Codex's counts, in which the input includes the cache. */
export function usageOf(
  ...counts: [input: unknown, output: unknown, read: unknown, written: unknown]
): Usage | undefined {
  const [input, output, cacheRead, cacheWrite] = counts.map(asCount);
  return withoutCachedInput({ input, output, cacheRead, cacheWrite });
}

/** The model provider encrypts a subagent's task, and Codex blanks texts that it was told not to log. */
export function keepReadable(value: Json | undefined, keep: KeepText): TextRef | undefined {
  const text = asString(value);
  return text && !/^(gAAAAA[\w=-]*|\[REDACTED\]|\[plaintext\])$/.test(text) ? keep(text) : undefined;
}

/** The last part of a path such as `/root/review_auth`. */
export function taskName(path: Json | undefined): string | undefined {
  return /^\/root\/(?:.*\/)?([^/]+)$/.exec(asString(path) ?? '')?.[1];
}

export function mentionedTools(script: string): string[] {
  return [...new Set(Array.from(script.matchAll(/\btools\.(\w+)\s*\(/g), (match) => match[1]!))];
}

/** What a call's arguments say. */
export function readInput(name: string | undefined, input: Json | undefined, keep: KeepText): Partial<ToolNote> {
  const note: Partial<ToolNote> = { input: keep(input === '' ? undefined : input) };
  if (name === SCRIPT || name === PATCH) {
    const text = asString(input) ?? asString(asObject(input)?.command);
    // Inside a script, the patch is a string literal, whose lines end in an escape.
    const file = /\*\*\* (?:Add|Update|Delete) File: (.+?)(?:\\n|[\r\n]|$)/.exec(text ?? '')?.[1];
    note.editedFile = keep(file);
    if (name === SCRIPT && text) note.mentions = mentionedTools(text);
  } else if (LAUNCHERS.has(name)) {
    const args: JsonObject = asObject(parseEmbedded(input)) ?? {};
    note.description = keep(asString(args.task_name));
    note.task = keepReadable(args.message, keep);
    note.agentType = asString(args.agent_type);
  }
  return note;
}

/** An output without the timing header that Codex puts before it. An exit code there becomes the error. */
export function readOutput(output: Json | undefined, keep: KeepText): Partial<ToolNote> {
  if (typeof output !== 'string') return { result: keep(output) };
  const [header = ''] = HEADER.exec(output.slice(0, HEADER_LENGTH)) ?? [];
  const code = BAD_EXIT.exec(header)?.[1];
  const running = /^(Process|Script) running.*\n/m.exec(header)?.[0] ?? '';
  return { result: keep(running + output.slice(header.length)), error: code ? keep(`Exit code ${code}`) : undefined };
}

/** The first multi-agent tools answer a spawn with the child's thread. */
export function spawnedThread(name: string | undefined, output: Json | undefined): string | undefined {
  return name === SPAWN ? asString(asObject(parseEmbedded(output))?.agent_id) : undefined;
}

/** Codex reports success for a command that exits with an error, so the output decides. */
export function outcomeOf(name: string | undefined, success: boolean | undefined, output?: string): Outcome {
  const isShell = SHELLS.has(name ?? '');
  if (output === undefined) return success === false ? 'error' : success && !isShell ? 'ok' : 'unknown';
  const header = output.slice(0, HEADER_LENGTH).split('\nOutput:')[0]!;
  if (!success) {
    if (/^(Wall time.*\n)?aborted by user/.test(header)) return 'interrupted';
    if (/^(\w+ failed: .*Rejected\(|[\w ]*rejected by user)/.test(header)) return 'denied';
    if (success === false || /^(Script failed|unsupported call|failed to parse|[\w ]+ failed:)/.test(header))
      return 'error';
  }
  if (name === SCRIPT) return /"exit_code":-?[1-9]/.test(output) ? 'error' : 'ok';
  const exitedBadly =
    BAD_EXIT.test(header) || /"metadata":\{"exit_code":-?[1-9][^{}]*\}\}$/.test(output.slice(-HEADER_LENGTH));
  return (isShell || name === PATCH) && exitedBadly ? 'error' : 'ok';
}
