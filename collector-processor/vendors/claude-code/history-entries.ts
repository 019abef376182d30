// What `turntree import` sends of a transcript: one entry for each prompt, model call, tool call and interrupt.
import type { JsonObject } from '../../../schema/json';
import { asCount, asObject, asString } from '../../record/values';
import type { HistoryEntry } from '../history';
import { delegates, launched, notification, responseText } from './content';
import { Conversation, usageOf, type Item, type Prompt, type Response, type ToolUse } from './transcript-rows';

/** Older versions keep a side call in a subagent's file, with its purpose in the id. */
const SIDE_AGENT = /^a(compact|prompt_suggestion|side_question)-/;

interface Source {
  session: string;
  agent?: string;
  path: string;
  /** A subagent's `.meta.json`. */
  meta: JsonObject;
}

/** The rows of one agent in one file. */
export class Thread {
  private readonly conversation = new Conversation();
  private readonly purpose?: string;
  private folder?: string;
  private promptId?: string;

  constructor(private readonly source: Source) {
    this.purpose = SIDE_AGENT.exec(source.agent ?? '')?.[1];
  }

  add(row: JsonObject): HistoryEntry[] {
    this.folder ??= asString(row.cwd);
    return this.conversation.add(row).flatMap((item) => this.entriesOf(item));
  }

  end(): HistoryEntry[] {
    return this.conversation.end().flatMap((item) => this.entriesOf(item));
  }

  private entriesOf(item: Item): HistoryEntry[] {
    if (item.kind === 'response') return [this.llm(item), ...item.tools.map((tool) => this.tool(tool, item))];
    if (this.purpose) return [];
    if (item.kind === 'interrupt') return [this.entry('interrupt', item.time, { row: item.rowId })];
    this.promptId = asString(item.row.promptId);
    return [this.source.agent ? this.task(item) : this.prompt(item)];
  }

  private entry(kind: string, time: number, facts: JsonObject, content?: JsonObject): HistoryEntry {
    const { source, purpose, promptId, folder } = this;
    const agent = purpose ? undefined : source.agent;
    return { time, facts: { kind, session: source.session, agent, purpose, promptId, ...facts }, content, folder };
  }

  private prompt({ time, row, text, command }: Prompt): HistoryEntry {
    const facts = {
      row: asString(row.uuid),
      number: asCount(asObject(row.turnPosition)?.turnIndex),
      command: command || undefined,
      notifies: notification(text),
      version: asString(row.version),
      branch: row.gitBranch === 'HEAD' ? undefined : asString(row.gitBranch),
      path: this.source.path,
      // Before this field came, nothing marked the rows that a fork had copied.
      maybeCopy: row.turnPromptId === undefined || undefined,
    };
    return this.entry('prompt', time, facts, { text });
  }

  private task({ time, row, text }: Prompt): HistoryEntry {
    const { meta, path } = this.source;
    const facts = {
      row: asString(row.uuid),
      agentType: asString(meta.agentType),
      launcher: asString(meta.toolUseId),
      path,
    };
    return this.entry('task', time, facts, { text });
  }

  private llm({
    time,
    requestId,
    messageId,
    id,
    start,
    model,
    usage,
    text,
    failed,
    retries,
    final,
  }: Response): HistoryEntry {
    const facts = {
      ...(requestId ? { requestId } : { row: id }),
      messageId,
      start,
      model,
      usage: usage && { ...usage },
      failed: failed || undefined,
      retries: retries || undefined,
      final,
    };
    return this.entry('llm', time, facts, text ? { text } : undefined);
  }

  private tool(
    { id, name, start, end, outcome, input, output, details }: ToolUse,
    { requestId }: Response,
  ): HistoryEntry {
    const delegated = delegates(name);
    const facts = {
      toolId: id,
      name,
      requestId,
      start,
      outcome,
      agentType: delegated ? asString(asObject(input)?.subagent_type) : undefined,
      launched: delegated ? launched(details) : undefined,
    };
    // The model gets a subagent's answer wrapped in instructions.
    const answer = delegated && details?.content ? responseText(details) : undefined;
    return this.entry('tool', end ?? start, facts, { input, output: answer ?? output });
  }
}

/** Each side call has three rows: its request, its prompt and its response. */
export async function* sideCallEntries(batches: AsyncIterable<JsonObject[]>): AsyncGenerator<HistoryEntry[]> {
  let request: JsonObject = {};
  for await (const rows of batches) {
    yield rows.flatMap((row): HistoryEntry[] => {
      const { sent, came, source } = asObject(row.attachment) ?? {};
      const time = Date.parse(asString(row.timestamp) ?? '');
      if (sent) request = { model: asString(asObject(sent)?.model), start: time };
      request.promptId ??= asString(row.promptId);
      const [usage, requestId] = [asObject(asObject(came)?.usage), asString(asObject(came)?.requestId)];
      if (!usage || !requestId || !row.sessionId || Number.isNaN(time)) return [];
      const call = { requestId, purpose: asString(source) ?? 'side', usage: { ...usageOf(usage) } };
      return [
        {
          time,
          facts: { kind: 'llm', session: asString(row.sessionId), ...request, ...call },
          folder: asString(row.cwd),
        },
      ];
    });
  }
}
