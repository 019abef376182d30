import { basename, dirname } from 'node:path';
import type { Json, JsonObject } from '../../../schema/json';
import { asObject, asString } from '../../record/values';
import type { HistoryEntry } from '../history';
import type { RowReader } from '../history-steps';
import { LAUNCHER, objectsIn, outcomeOf, responseIn, textIn } from './formats';

type Fields = Record<string, Json | undefined>;

/** What the client says to the model in the user's name. */
const NOT_TYPED =
  /^(<session_context>|<state_snapshot>|System: |Here is (the user's editor context|a summary of changes))/;
/** Messages that are written this close together are a rewritten history, as after a compression. */
const REWRITE_MS = 25;

function timeOf(row: JsonObject | undefined): number | undefined {
  return Date.parse(asString(row?.timestamp) ?? '') || undefined;
}

/** Turns the rows of one agent's chat file into history entries. A message is written again each time that it grows. */
export class ChatReader implements RowReader {
  private owner?: Fields;
  private held?: JsonObject;
  private readonly sent = new Set<Json | undefined>();
  /** When the model was last asked. */
  private asked?: number;

  constructor(
    private readonly path?: string,
    private readonly folder?: string,
  ) {}

  read(row: JsonObject): HistoryEntry[] {
    this.owner ??= this.ownerOf(row);
    if (!asString(row.id) || !timeOf(row)) return [];
    const entries = this.held && this.held.id !== row.id ? this.entriesOf(this.held, row) : [];
    this.held = row;
    return entries;
  }

  finish(): HistoryEntry[] {
    return this.held ? this.entriesOf(this.held) : [];
  }

  /** A subagent's file gives its own id as the session's. The folder has the real one. */
  private ownerOf({ sessionId, kind }: JsonObject): Fields {
    const folder = basename(dirname(this.path ?? ''));
    const inSession = this.path !== undefined && folder !== 'chats';
    if (kind !== 'subagent' && !inSession) return { session_id: sessionId };
    return { session_id: inSession ? folder : sessionId, agent: sessionId ?? basename(this.path ?? '', '.jsonl') };
  }

  private entriesOf(message: JsonObject, next?: JsonObject): HistoryEntry[] {
    const time = timeOf(message)!;
    const entry = (type: string, facts: Fields, content: Fields): HistoryEntry => ({
      time,
      folder: this.folder,
      facts: { type, ...this.owner, id: message.id, ...facts } as JsonObject,
      content: content as JsonObject,
    });
    const isNew = !this.sent.has(message.id);
    const text = textIn(message.displayContent ?? message.content);
    if (message.type === 'gemini') return this.replyEntries(message, isNew, entry);
    this.sent.add(message.id);
    if (!isNew || !text) return [];
    if (message.type === 'error') return text.startsWith('[API Error') ? [entry('failure', {}, { error: text })] : [];
    if (message.type === 'info') return text === 'Request cancelled.' ? [entry('cancel', {}, {})] : [];

    const isRewritten =
      !this.owner?.agent && next?.type !== 'error' && !next?.tokens && (timeOf(next) ?? Infinity) - time < REWRITE_MS;
    const answersTools = objectsIn(message.content).some((part) => part.functionResponse);
    if (message.type !== 'user' || isRewritten || answersTools || NOT_TYPED.test(text)) return [];
    this.asked = time;
    return [entry('prompt', { path: this.path?.endsWith('.jsonl') ? this.path : undefined }, { prompt: text })];
  }

  private replyEntries(
    message: JsonObject,
    isNew: boolean,
    entry: (type: string, facts: Fields, content: Fields) => HistoryEntry,
  ): HistoryEntry[] {
    const { tokens, model } = message;
    const calls = objectsIn(message.toolCalls);
    const entries: HistoryEntry[] = [];
    if (isNew && asObject(tokens)) {
      this.sent.add(message.id);
      entries.push(
        entry('reply', { tokens, model, start: this.asked, final: !calls.length }, { result: textIn(message.content) }),
      );
      this.asked = timeOf(message);
    }
    for (const call of calls) {
      const [name, result] = [asString(call.name), responseIn(call.result)];
      const outcome = outcomeOf(name, call.status, result);
      const end = outcome && timeOf(call);
      const agentType = name === LAUNCHER ? asObject(call.args)?.agent_name : undefined;
      entries.push(
        entry(
          'tool',
          { id: call.id, name, outcome, end, child: call.agentId, agentType },
          { input: call.args, result },
        ),
      );
      this.asked = Math.max(this.asked ?? 0, end ?? 0) || undefined;
    }
    return entries;
  }
}
