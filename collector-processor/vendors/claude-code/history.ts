import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { JsonObject } from '../../../schema/json';
import { entry } from '../../record/collections';
import { asObject, asString, parseEmbedded } from '../../record/values';
import { filesUnder, type HistoryEntry, type HistoryReader } from '../history';
import { readJsonLinesFile } from '../json-lines';
import { sideCallEntries, Thread } from './history-entries';
import { transcriptFolders } from './transcript';

/** Where the calls that compact a conversation are noted. */
const SIDE_CALLS_FILE = 'calls.jsonl.record';

/** Rows that repeat the request or describe the surroundings. They are most of a file's bytes. */
const BULK_ROW = /^\{(?:"type":"(?:api-request|file-history)|"parentUuid":[^{]{1,160}"attachment":)/;

/** A line that was cut short, or that holds several rows, is parsed all the same, so that it is reported. */
const wanted = (line: string): boolean => !(BULK_ROW.test(line) && line.endsWith('}') && !line.includes('\r'));

async function readMeta(path: string, reportDamage: (message: string) => void): Promise<JsonObject> {
  if (!basename(path).startsWith('agent-')) return {};
  const metaPath = path.replace(/\.jsonl$/, '.meta.json');
  const meta = asObject(parseEmbedded((await readFile(metaPath, 'utf8').catch(() => '{}')).trim()));
  if (!meta) reportDamage(`${basename(metaPath)} is not a JSON object in UTF-8`);
  return meta ?? {};
}

async function* read(path: string, reportDamage: (message: string) => void): AsyncGenerator<HistoryEntry[]> {
  if (basename(path) === SIDE_CALLS_FILE) return yield* sideCallEntries(readJsonLinesFile(path, reportDamage));
  const meta = await readMeta(path, reportDamage);
  // Older versions write subagents, and the rows of a session that was resumed, into the same file.
  const threads = new Map<string, Thread>();
  for await (const rows of readJsonLinesFile(path, reportDamage, wanted)) {
    yield rows.flatMap((row) => {
      const session = asString(row.sessionId);
      if (!session || !row.uuid) return [];
      const agent = row.isSidechain ? (asString(row.agentId) ?? 'sidechain') : undefined;
      return entry(threads, `${session} ${agent}`, () => new Thread({ session, agent, path, meta })).add(row);
    });
  }
  for (const thread of threads.values()) yield thread.end();
}

export const claudeCodeHistory: HistoryReader = {
  vendor: 'claude-code',
  async files(home, env) {
    const folders = transcriptFolders(home, env);
    return (await Promise.all(folders.map((folder) => filesUnder(folder, /\.jsonl$|^calls\.jsonl\.record$/)))).flat();
  },
  read,
};
