import type { Json, JsonObject } from '../../../schema/json';
import { asArray, asNumber, asObject, asString } from '../../record/values';
import type { HistoryEntry } from '../history';
import type { RowReader } from '../history-steps';
import { SCRIPT, mentionedTools, outcomeOf, spawnedThread, timeInId, toolName, turnId } from './formats';
import { headerOf, textIn, toolItem, type Header } from './rollout-rows';

type Fields = Record<string, Json | undefined>;

interface OpenCall {
  time: number;
  facts: Fields;
  input: Json | undefined;
}

/** A fork copies its parent's rows within this time of being made. */
const REPLAY_MS = 1000;

/** Turns the rows of one rollout, which is one thread's file, into history entries. */
export class RolloutReader implements RowReader {
  private header?: Header;
  private replaying = false;
  private time = 0;
  private turn?: string;
  private model?: string;
  /** When the model was last asked, and what it has said since. */
  private asked?: number;
  private reply?: string;
  private awaitsPrompt = false;
  private compacted = false;
  /** Without turn ids, no row ends a turn. A reply that no call follows does. */
  private impliedEnd: HistoryEntry[] = [];
  private hasUsageRecords = false;
  private lastTotal?: number;
  private readonly openCalls = new Map<string, OpenCall>();

  constructor(private readonly path?: string) {}

  read(row: JsonObject): HistoryEntry[] {
    const payload = asObject(row.payload) ?? {};
    this.time = Date.parse(asString(row.timestamp) ?? '') || this.time;
    if (!this.header) {
      // A later `session_meta` is the parent's, in a fork. If the first is damaged, the file's name gives the thread.
      this.header = headerOf(row.type === 'session_meta' ? payload : {}, this.path, this.time);
      this.replaying = this.header.isFork;
    }
    if (row.type === 'turn_context') this.model = asString(payload.model) ?? this.model;
    if ((this.replaying &&= this.isReplayed(row, payload))) {
      if (payload.type === 'token_count') this.runningCount(payload);
      return [];
    }
    if (row.type === 'token_usage_record') {
      this.hasUsageRecords = true;
      return this.usage(asObject(payload.usage), payload, asString(payload.response_id) ?? String(this.time));
    }
    if (row.type === 'event_msg') return this.event(payload);
    return row.type === 'response_item' ? this.responseItem(payload) : [];
  }

  finish(): HistoryEntry[] {
    return this.impliedEnd.concat(
      [...this.openCalls.values()].map(({ time, facts, input }) => this.entry('tool', facts, { input }, time)),
    );
  }

  private isReplayed(row: JsonObject, payload: JsonObject): boolean {
    const { firstOwnRow, created, thread } = this.header!;
    const ordinal = asNumber(row.ordinal);
    if (firstOwnRow !== undefined && ordinal !== undefined) return ordinal < firstOwnRow;
    const began = payload.type === 'task_started' ? timeInId(turnId(payload.turn_id)) : undefined;
    if (began !== undefined) return began < (timeInId(thread) ?? created);
    return this.time < created + REPLAY_MS;
  }

  private entry(type: string, facts: Fields, content: Fields = {}, time = this.time): HistoryEntry {
    const { thread, folder } = this.header!;
    return {
      time,
      folder,
      facts: { type, thread, turn: this.turn, ...facts } as JsonObject,
      content: content as JsonObject,
    };
  }

  private start(payload: JsonObject): HistoryEntry {
    const { facts, taskName } = this.header!;
    const parentTurn = turnId(asObject(payload.turn_attribution)?.parent_turn_id);
    const links = { rootTurn: turnId(payload.root_turn_id), parentTurn, trace: asString(payload.trace_id) };
    return this.entry('start', { ...facts, ...links, path: this.path }, { taskName });
  }

  private prompt(prompt: Json | undefined): HistoryEntry[] {
    this.asked = this.time;
    // Without turn ids, the prompt is what starts a turn. With them, a later prompt only steers it.
    if (this.turn && !this.awaitsPrompt) return [];
    this.awaitsPrompt = false;
    return [...(this.turn ? [] : [...this.impliedEnd.splice(0), this.start({})]), this.entry('prompt', {}, { prompt })];
  }

  private event(event: JsonObject): HistoryEntry[] {
    switch (event.type) {
      case 'task_started':
        [this.turn, this.asked, this.reply] = [turnId(event.turn_id), this.time, undefined];
        [this.awaitsPrompt, this.compacted] = [true, false];
        return this.turn ? [this.start(event)] : [];
      case 'user_message':
        return this.prompt(event.message);
      case 'task_complete': {
        this.impliedEnd = [];
        const error = asObject(event.error);
        const command = this.awaitsPrompt && this.compacted ? this.prompt('/compact') : [];
        return [
          ...command,
          this.entry(
            'end',
            { outcome: error ? 'error' : 'ok' },
            { result: event.last_agent_message, error: error?.message },
          ),
        ];
      }
      case 'turn_aborted':
        this.impliedEnd = [];
        return [this.entry('end', { outcome: 'interrupted' })];
      case 'token_count': {
        const usage = this.runningCount(event);
        return this.hasUsageRecords ? [] : this.usage(usage, {}, `${this.time} ${this.lastTotal}`);
      }
      case 'item_completed':
        return this.item(asObject(event.item) ?? {}, event);
      default:
        return [];
    }
  }

  /** The last call's usage, unless the row only repeats the one before it. */
  private runningCount(event: JsonObject): JsonObject | undefined {
    const info = asObject(event.info);
    const total = asNumber(asObject(info?.total_token_usage)?.total_tokens);
    if (!info || (total !== undefined && total === this.lastTotal)) return undefined;
    this.lastTotal = total;
    return asObject(info.last_token_usage);
  }

  private usage(usage: JsonObject | undefined, record: JsonObject, id: string): HistoryEntry[] {
    if (!usage?.input_tokens && !usage?.output_tokens) return [];
    const tokens = ['input', 'output', 'cached_input', 'cache_write_input'].map(
      (kind) => usage[`${kind}_tokens`] ?? null,
    );
    const facts = { id, responseId: record.response_id, model: record.model ?? this.model, start: this.asked, tokens };
    const entry = this.entry('usage', facts, { result: this.reply });
    [this.asked, this.reply] = [this.time, undefined];
    return [entry];
  }

  private item(item: JsonObject, event: JsonObject): HistoryEntry[] {
    const [start = this.time, end] = [event.started_at_ms, event.completed_at_ms].map(asNumber);
    const facts = { turn: turnId(event.turn_id) ?? this.turn, call: item.id };
    if (item.type === 'UserMessage') return this.prompt(textIn(item.content));
    if (item.type === 'ContextCompaction') {
      this.compacted = true;
      return [this.entry('compaction', { start })];
    }
    if (item.type === 'SubAgentActivity') {
      const launches = item.kind === 'started' || item.kind === 'interacted';
      return launches ? [this.entry('launch', { ...facts, child: item.agent_thread_id })] : [];
    }
    // A call that a script makes has only this row. One that the model makes has the two below.
    const tool = asString(item.id)?.startsWith('exec-') ? toolItem(item) : undefined;
    return tool
      ? [this.entry('tool', { ...facts, name: tool.name, outcome: tool.outcome, end }, tool.content, start)]
      : [];
  }

  private responseItem(item: JsonObject): HistoryEntry[] {
    const call = asString(item.call_id) ?? '';
    switch (item.type) {
      case 'message':
        if (item.role !== 'assistant') return [];
        this.reply = textIn(item.content);
        if (!this.turn) this.impliedEnd = [this.entry('end', { outcome: 'ok' }, { result: this.reply })];
        return [];
      case 'agent_message':
        return this.awaitsPrompt
          ? this.prompt(asObject(asArray(item.content)?.at(-1))?.encrypted_content ?? textIn(item.content))
          : [];
      case 'function_call':
      case 'custom_tool_call':
      case 'local_shell_call':
      case 'tool_search_call': {
        const name = toolName(item.name) ?? item.type.replace('_call', '');
        this.impliedEnd = [];
        const input = item.arguments ?? item.input ?? item.action;
        const mentions = name === SCRIPT ? mentionedTools(asString(input) ?? '') : undefined;
        if (call)
          this.openCalls.set(call, { time: this.time, facts: { turn: this.turn, call, name, mentions }, input });
        return [];
      }
      case 'function_call_output':
      case 'custom_tool_call_output':
      case 'tool_search_output':
        return this.closeCall(call, textIn(item.output) ?? '');
      default:
        return [];
    }
  }

  private closeCall(call: string, result: string): HistoryEntry[] {
    const open = this.openCalls.get(call);
    if (!open) return [];
    this.openCalls.delete(call);
    this.asked = this.time;
    const name = asString(open.facts.name);
    const facts = { ...open.facts, end: this.time, outcome: outcomeOf(name, undefined, result) };
    const child = spawnedThread(name, result);
    const entry = this.entry('tool', facts, { input: open.input, result }, open.time);
    return child ? [entry, this.entry('launch', { call, child })] : [entry];
  }
}
