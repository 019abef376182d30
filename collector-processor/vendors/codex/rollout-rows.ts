import type { Json, JsonObject } from '../../../schema/json';
import type { Outcome } from '../../../schema/turn';
import { asArray, asNumber, asObject, asString } from '../../record/values';
import { PATCH, SHELL, taskName } from './formats';

/** What a rollout's first row says of its thread. */
export interface Header {
  thread: string;
  created: number;
  /** It begins with a copy of another thread's rows. */
  isFork: boolean;
  firstOwnRow?: number;
  taskName?: string;
  folder?: string;
  /** Sent with the start of each turn. */
  facts: Record<string, string | undefined>;
}

export function headerOf(meta: JsonObject, path: string | undefined, created: number): Header {
  const named = /([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl$/.exec(path ?? '')?.[1];
  const thread = named ?? asString(meta.id) ?? path ?? 'unknown';
  const source = asObject(meta.source)?.subagent;
  const spawn = asObject(asObject(source)?.thread_spawn) ?? {};
  const session = asString(meta.session_id);
  const firstOwnRow = asNumber(meta.subagent_history_start_ordinal);
  return {
    thread,
    created,
    isFork: firstOwnRow !== undefined || asString(meta.forked_from_id) !== undefined,
    firstOwnRow,
    taskName: taskName(meta.agent_path ?? spawn.agent_path),
    folder: asString(meta.cwd),
    facts: {
      session: source ? session : undefined,
      parentThread: source
        ? (asString(meta.parent_thread_id ?? spawn.parent_thread_id) ?? (session === thread ? undefined : session))
        : undefined,
      agentType: asString(meta.agent_role ?? spawn.agent_role ?? asObject(source)?.other ?? source),
      version: asString(meta.cli_version),
      branch: asString(asObject(meta.git)?.branch),
    },
  };
}

/** A string, or the text of a list of parts. */
export function textIn(content: Json | undefined): string | undefined {
  const parts = asArray(content)?.flatMap((part) => asString(asObject(part)?.text) ?? []);
  return asString(parts?.join('\n') ?? content);
}

const OUTCOMES = new Map<unknown, Outcome>([
  ['completed', 'ok'],
  ['failed', 'error'],
  ['declined', 'denied'],
]);

export interface ToolItem {
  name: string;
  outcome?: Outcome;
  content: Record<string, Json | undefined>;
}

export function toolItem(item: JsonObject): ToolItem | undefined {
  const outcome = OUTCOMES.get(item.status);
  switch (item.type) {
    case 'CommandExecution':
      return {
        name: SHELL,
        outcome,
        content: { input: { cmd: asArray(item.command)?.at(-1) ?? null }, result: item.aggregated_output },
      };
    case 'FileChange': {
      const editedFile = Object.keys(asObject(item.changes) ?? {})[0];
      return { name: PATCH, outcome, content: { input: item.changes, result: item.stderr || item.stdout, editedFile } };
    }
    case 'McpToolCall':
      return {
        name: `mcp__${asString(item.server)}__${asString(item.tool)}`,
        outcome,
        content: { input: item.arguments, result: item.error ?? item.result },
      };
    default:
      return undefined;
  }
}
