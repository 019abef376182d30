// Reads the rows of one agent's transcript, for the transcript view and for import alike.
import type { Json, JsonObject } from '../../../schema/json';
import type { Outcome } from '../../../schema/turn';
import { asArray, asCount, asObject, asString, parseEmbedded } from '../../record/values';
import type { Usage } from '../observation';

export interface ToolUse {
  id: string;
  name: string;
  start: number;
  input?: Json;
  end?: number;
  outcome?: Exclude<Outcome, 'open'>;
  output?: string;
  /** The tool's own account of what it did, such as the id of the subagent that it launched. */
  details?: JsonObject;
}

/** A message that sets the agent to work: it starts a turn, or a subagent's run. */
export interface Prompt {
  kind: 'prompt';
  time: number;
  row: JsonObject;
  text: string;
  /** A slash or shell command, which may call no model. */
  command: boolean;
}

/** One model call and the tools that it asked for. The file has a row for each of its blocks. */
export interface Response {
  kind: 'response';
  /** The request's id, or where the API gave none, the response's or the row's. */
  id: string;
  requestId?: string;
  messageId?: string;
  start: number;
  time: number;
  model?: string;
  usage?: Usage;
  text: string;
  /** No response came, and `text` is the error. */
  failed: boolean;
  /** Attempts that failed before this one. */
  retries: number;
  /** The agent stopped here and waited for a prompt. */
  final: boolean;
  tools: ToolUse[];
}

export interface Interrupt {
  kind: 'interrupt';
  time: number;
  rowId?: string;
}

export type Item = Prompt | Response | Interrupt;

/** A tool's result comes before the next response, unless two processes write to one file. */
const MAX_WAITING_ITEMS = 16;
const COMMAND_OUTPUT = /^<(?:local-command-|bash-std)/;
const INTERRUPTED = '[Request interrupted by user';
/** The model of rows that Claude Code writes itself. */
const NO_MODEL = '<synthetic>';

function blocksOf(content: Json | undefined): JsonObject[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return (asArray(content) ?? []).map(asObject).filter((block) => block !== undefined);
}

function textOf(blocks: JsonObject[]): string {
  const texts = blocks.map(({ type, text }) =>
    type === 'image' || type === 'document' ? `[${type}]` : asString(text),
  );
  return texts.filter(Boolean).join('\n');
}

/** The text between `<tag>` and `</tag>`. */
function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = start < 0 ? -1 : text.indexOf(`</${tag}>`, start);
  return end < 0 ? undefined : text.slice(start + tag.length + 2, end);
}

/** A command as it was typed. */
function commandIn(text: string): string | undefined {
  if (text.startsWith('<bash-input>')) return `!${tagged(text, 'bash-input') ?? ''}`;
  if (!text.startsWith('<command-')) return undefined;
  return `${tagged(text, 'command-name') ?? ''} ${tagged(text, 'command-args') ?? ''}`.trim();
}

export function usageOf(usage: JsonObject): Usage {
  return {
    input: asCount(usage.input_tokens),
    output: asCount(usage.output_tokens),
    cacheRead: asCount(usage.cache_read_input_tokens),
    cacheWrite: asCount(usage.cache_creation_input_tokens),
    cacheWrite1h: asCount(asObject(usage.cache_creation)?.ephemeral_1h_input_tokens) || undefined,
  };
}

function outcomeOf(result: JsonObject, row: JsonObject): ToolUse['outcome'] {
  if (result.is_error !== true) return asObject(row.toolUseResult)?.interrupted === true ? 'interrupted' : 'ok';
  if (row.toolCallEnded === 'stopped_during_run' || textOf(blocksOf(result.content)).startsWith(INTERRUPTED)) {
    return 'interrupted';
  }
  return row.toolDenialKind ? 'denied' : 'error';
}

/** A fork starts with a copy of its parent's rows, under its own session id. */
function isCopy(row: JsonObject): boolean {
  if (row.forkedFrom) return true;
  return row.type === 'assistant'
    ? row.requestSessionId !== undefined && row.requestSessionId !== row.sessionId
    : row.turnPromptId !== undefined && row.promptId !== undefined && row.turnPromptId !== row.promptId;
}

/** Takes one agent's rows in order, and gives each item once it is whole. */
export class Conversation {
  private readonly seenRows = new Set<Json>();
  private readonly waiting: Item[] = [];
  private readonly runningTools = new Map<Json | undefined, ToolUse>();
  private response?: Response;
  private promptId?: Json;
  private working = false;
  private retries = 0;
  /** When the agent last had all that it needed to call the model. */
  private readyAt?: number;

  add(row: JsonObject): Item[] {
    const time = Date.parse(asString(row.timestamp) ?? '');
    if (Number.isNaN(time) || !this.isNew(row)) return [];
    if (isCopy(row)) this.retries = 0;
    else if (row.type === 'user') this.addUser(row, time);
    else if (row.type === 'assistant') this.addAssistant(row, time);
    else if (row.type === 'system' && row.subtype === 'api_error') this.retries++;

    const unfinished = this.waiting.findIndex(
      (item) => item.kind === 'response' && (item === this.response || item.tools.some((tool) => !tool.outcome)),
    );
    return this.release(unfinished < 0 ? Infinity : Math.max(unfinished, this.waiting.length - MAX_WAITING_ITEMS));
  }

  end(): Item[] {
    return this.release(Infinity);
  }

  private release(count: number): Item[] {
    const items = this.waiting.splice(0, count);
    for (const item of items)
      if (item.kind === 'response') for (const { id } of item.tools) this.runningTools.delete(id);
    return items;
  }

  /** A resume can write rows a second time. */
  private isNew({ uuid }: JsonObject): boolean {
    return !uuid || this.seenRows.size < this.seenRows.add(uuid).size;
  }

  private addUser(row: JsonObject, time: number): void {
    const blocks = blocksOf(asObject(row.message)?.content);
    const results = blocks.filter((block) => block.type === 'tool_result');
    this.readyAt = time;
    for (const result of results) {
      const tool = this.runningTools.get(result.tool_use_id);
      if (!tool) continue;
      tool.end = time;
      tool.outcome = outcomeOf(result, row);
      tool.output = textOf(blocksOf(result.content));
      // A subagent's rows lack the account, but the output of this tool is the same JSON.
      tool.details = asObject(
        row.toolUseResult ?? (tool.name === 'SendMessage' ? parseEmbedded(tool.output) : undefined),
      );
    }
    if (results.length) return;

    const text = textOf(blocks);
    if (text.startsWith(INTERRUPTED)) {
      this.begin({ kind: 'interrupt', time, rowId: asString(row.uuid) });
    } else if (this.startsWork(row, text)) {
      const command = commandIn(text);
      this.promptId = row.promptId;
      this.begin({ kind: 'prompt', time, row, text: command ?? text, command: command !== undefined });
    }
  }

  private startsWork(row: JsonObject, text: string): boolean {
    if (row.isCompactSummary || row.turnCompanion || COMMAND_OUTPUT.test(text)) return false;
    // A subagent's rows carry the main agent's latest prompt id, and a message may reach it while it works.
    if (row.isSidechain) return !this.working;
    if (row.promptId !== undefined && row.promptId === this.promptId) return false;
    return row.turnPromptId !== undefined || !row.isMeta;
  }

  private begin(item: Prompt | Interrupt): void {
    this.waiting.push(item);
    this.response = undefined;
    this.working = item.kind === 'prompt';
    this.retries = 0;
  }

  private addAssistant(row: JsonObject, time: number): void {
    const message = asObject(row.message) ?? {};
    const failed = row.isApiErrorMessage === true;
    const messageId = failed ? undefined : asString(message.id);
    const requestId = asString(row.requestId);
    const id = requestId ?? messageId ?? asString(row.uuid);
    if (!id || (message.model === NO_MODEL && !failed)) return;

    if (this.response?.id !== id) {
      const start = Math.min(this.readyAt ?? time, time);
      const { retries } = this;
      this.response = {
        kind: 'response',
        id,
        requestId,
        messageId,
        start,
        time,
        text: '',
        failed,
        retries,
        final: false,
        tools: [],
      };
      this.waiting.push(this.response);
      this.retries = 0;
    }
    const { response } = this;
    const blocks = blocksOf(message.content);
    const usage = asObject(message.usage);
    if (!failed) response.model = asString(message.model);
    // Each row repeats the call's usage, and the last one has the whole output.
    if (usage && !failed) response.usage = usageOf(usage);
    response.time = this.readyAt = time;
    response.text = [response.text, textOf(blocks)].reduce((all, more) =>
      all && more ? `${all}\n${more}` : all + more,
    );
    for (const { type, id: toolId, name, input } of blocks) {
      if (type !== 'tool_use' || typeof toolId !== 'string' || this.runningTools.has(toolId)) continue;
      const tool = { id: toolId, name: asString(name) ?? 'tool', start: time, input };
      response.tools.push(tool);
      this.runningTools.set(toolId, tool);
    }
    response.final = failed || (!response.tools.length && message.stop_reason !== 'tool_use');
    this.working = !response.final;
  }
}
