// Reads the texts that spans, logs and hooks have in common.
import type { Json, JsonObject } from '../../../schema/json';
import type { KeepText, TextRef } from '../../record/text';
import { asArray, asCount, asObject, asString } from '../../record/values';
import type { PromptData, ToolData } from './facts';

const EDITING_TOOLS = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);
const DELEGATING_TOOLS = new Set(['Agent', 'Task', 'Skill', 'SendMessage']);

/** With content switched off, the agent sends this word in place of a text. */
export function exported(value: Json | undefined): string | undefined {
  return value === '<REDACTED>' ? undefined : asString(value);
}

export function delegates(tool: string | undefined): boolean {
  return tool !== undefined && DELEGATING_TOOLS.has(tool);
}

export function editedFile(tool: string | undefined, path: Json | undefined, keep: KeepText): TextRef | undefined {
  return tool !== undefined && EDITING_TOOLS.has(tool) ? keep(asString(path)) : undefined;
}

/** Whether the arguments are worth parsing. */
export function hasReadableInput(tool: string | undefined): boolean {
  return tool !== undefined && (DELEGATING_TOOLS.has(tool) || EDITING_TOOLS.has(tool));
}

export function readInput(
  tool: string | undefined,
  input: JsonObject | undefined,
  keep: KeepText,
): Pick<ToolData, 'task' | 'editedFile'> {
  if (!input) return {};
  if (!delegates(tool)) return { editedFile: editedFile(tool, input.file_path ?? input.notebook_path, keep) };
  return {
    task: {
      type: asString(input.subagent_type),
      description: keep(asString(input.description ?? input.summary ?? input.skill)),
      prompt: keep(asString(input.prompt ?? input.message ?? input.args)),
    },
  };
}

/** A tool's response as a person would read it. */
export function responseText(response: Json | undefined): Json | undefined {
  const fields = asObject(response);
  if (typeof fields?.stdout === 'string') return [fields.stdout, asString(fields.stderr)].filter(Boolean).join('\n');
  const blocks = asArray(fields?.content ?? response)?.map((block) => asObject(block)?.text);
  if (blocks?.length && blocks.every((text) => typeof text === 'string')) return blocks.join('\n');
  return asString(asObject(fields?.file)?.content) ?? response;
}

export function notification(prompt: string | undefined): PromptData['notifies'] {
  if (!prompt?.startsWith('<task-notification>')) return undefined;
  const agent = /<task-id>([^<]{1,100})</.exec(prompt)?.[1] ?? '';
  return { agent, tool: /<tool-use-id>([^<]{1,100})</.exec(prompt)?.[1] };
}

/** Reads a launching call's response. */
export function launched(response: JsonObject | undefined): ToolData['launched'] {
  const agent = asString(response?.resumedAgentId ?? response?.agentId);
  if (!response || !agent) return undefined;
  const background = response.status === 'async_launched' || undefined;
  return { agent, background, tokens: asCount(response.totalTokens), toolUses: asCount(response.totalToolUseCount) };
}
