import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { JsonObject } from '../../../schema/json';
import { entry } from '../../record/collections';
import { asCount, asObject, asString, parseEmbedded } from '../../record/values';
import { filesUnder, type HistoryEntry, type HistoryReader } from '../history';
import { readJsonLinesFile } from '../json-lines';
import { transcriptFolders } from './transcript';
import { Conversation, tagged, type Item, type Prompt, type Response, type ToolUse } from './transcript-rows';

/** Rows that repeat the request or describe the surroundings. They are most of a file's bytes. */
const BULK_ROW = /^\{(?:"type":"(?:api-request|file-history)|"parentUuid":[^{]{1,160}"attachment":)/;

/** A row that was cut short is parsed all the same, so that it is reported. */
const wanted = (line: string): boolean => !(BULK_ROW.test(line) && line.endsWith('}'));

/** Where an agent's items belong. */
interface Thread {
  conversation: Conversation;
  session: string;
  agent?: string;
  folder?: string;
  /** The row id of the latest prompt. */
  run?: string;
}

interface File {
  path: string;
  /** A subagent's `.meta.json`. */
  meta: JsonObject;
}

type Parts = Pick<HistoryEntry, 'facts' | 'content'>;

function promptParts({ row, text, command }: Prompt, { agent }: Thread, { path, meta }: File): Parts {
  const notice = text.startsWith('<task-notification>') ? text : '';
  const facts = agent
    ? {
        agentType: asString(meta.agentType),
        launcher: asString(meta.toolUseId),
        parentAgent: asString(meta.parentAgentId),
      }
    : {
        promptId: asString(row.promptId),
        number: asCount(asObject(row.turnPosition)?.turnIndex),
        command: command || undefined,
        automatic: notice !== '' || row.promptSource === 'system' || undefined,
        wokenBy: tagged(notice, 'task-id'),
        version: asString(row.version),
        branch: row.gitBranch === 'HEAD' ? undefined : asString(row.gitBranch),
        // Before this field came, nothing marked the rows that a fork copied.
        maybeCopy: row.turnPromptId === undefined || undefined,
      };
  return { facts: { ...facts, path }, content: { text, description: asString(meta.description) } };
}

function toolFacts({ id, name, start, end, outcome, details = {} }: ToolUse): JsonObject {
  return {
    id,
    name,
    start,
    end,
    outcome,
    launched: asString(details.agentId),
    resumed: asString(details.resumedAgentId),
    agentType: asString(details.agentType),
    background: details.status === 'async_launched' || undefined,
    totalTokens: asCount(details.totalTokens),
    totalToolUses: asCount(details.totalToolUseCount),
  };
}

function responseParts({ id, messageId, start, model, usage, text, failed, retries, final, tools }: Response): Parts {
  return {
    facts: {
      requestId: id,
      messageId,
      start,
      model,
      usage: usage && { ...usage },
      failed: failed || undefined,
      retries: retries || undefined,
      final: final || undefined,
      tools: tools.map(toolFacts),
    },
    content: { text: text || undefined, tools: tools.map(({ input, output }) => ({ input, output })) },
  };
}

function entryOf(item: Item, thread: Thread, file: File): HistoryEntry {
  if (item.kind === 'prompt') thread.run = asString(item.row.uuid) ?? String(item.time);
  const parts =
    item.kind === 'prompt'
      ? promptParts(item, thread, file)
      : item.kind === 'response'
        ? responseParts(item)
        : undefined;
  const { session, agent, run, folder } = thread;
  return {
    time: item.time,
    facts: { kind: item.kind, session, agent, run, ...parts?.facts },
    content: parts?.content,
    folder,
  };
}

async function readMeta(path: string, reportDamage: (message: string) => void): Promise<JsonObject> {
  if (!basename(path).startsWith('agent-')) return {};
  const metaPath = path.replace(/\.jsonl$/, '.meta.json');
  const meta = asObject(parseEmbedded((await readFile(metaPath, 'utf8').catch(() => '{}')).trim()));
  if (!meta) reportDamage(`${basename(metaPath)} is not a JSON object in UTF-8`);
  return meta ?? {};
}

async function* read(path: string, reportDamage: (message: string) => void): AsyncGenerator<HistoryEntry[]> {
  const file = { path, meta: await readMeta(path, reportDamage) };
  // Older versions write subagents, and the rows of a session that was resumed, into the same file.
  const threads = new Map<string, Thread>();
  for await (const rows of readJsonLinesFile(path, reportDamage, wanted)) {
    yield rows.flatMap((row) => {
      const session = asString(row.sessionId);
      if (!session || !row.uuid) return [];
      const agent = row.isSidechain ? (asString(row.agentId) ?? 'sidechain') : undefined;
      const thread = entry(threads, `${session} ${agent}`, (): Thread => ({
        conversation: new Conversation(),
        session,
        agent,
      }));
      thread.folder ??= asString(row.cwd);
      return thread.conversation.add(row).map((item) => entryOf(item, thread, file));
    });
  }
  for (const thread of threads.values()) yield thread.conversation.end().map((item) => entryOf(item, thread, file));
}

export const claudeCodeHistory: HistoryReader = {
  vendor: 'claude-code',
  files: async (home, env) =>
    (await Promise.all(transcriptFolders(home, env).map((folder) => filesUnder(folder, /\.jsonl$/)))).flat(),
  read,
};
