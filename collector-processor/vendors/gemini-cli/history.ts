import { readFile } from 'node:fs/promises';
import { join, sep } from 'node:path';
import type { JsonObject } from '../../../schema/json';
import { asObject, parseEmbedded } from '../../record/values';
import { filesUnder, type HistoryReader } from '../history';
import { entriesOf } from '../history-steps';
import { readJsonLinesFile } from '../json-lines';
import { ChatReader } from './chat';
import { objectsIn } from './formats';
import { chatsRoot } from './transcript';

/** Edits of the file's own index, and second copies of tool results. */
const UNNEEDED = /^\{(?:"\$|"id":"[^"]*","timestamp":"[^"]*","type":"user","content":\[\{"functionResponse")/;

/** Earlier versions kept a session as one JSON document. */
async function* readDocument(path: string, reportDamage: (message: string) => void): AsyncGenerator<JsonObject[]> {
  const session = asObject(parseEmbedded((await readFile(path, 'utf8')).trim()));
  if (session) yield [session, ...objectsIn(session.messages)];
  else reportDamage('it is not a JSON object');
}

/** A chat names only a hash of the folder that the agent worked in. The path is in a file beside `chats`. */
async function projectOf(path: string): Promise<string | undefined> {
  const marker = join(path.slice(0, path.lastIndexOf(`${sep}chats${sep}`)), '.project_root');
  return (await readFile(marker, 'utf8').catch(() => '')).trim() || undefined;
}

export const geminiCliHistory: HistoryReader = {
  vendor: 'gemini-cli',
  async files(home, env) {
    const root = chatsRoot(home, env);
    const found = await filesUnder(root, /\.jsonl?$/);
    return found.filter((path) => path.slice(root.length).split(sep)[2] === 'chats');
  },
  async *read(path, reportDamage) {
    const reader = new ChatReader(path, await projectOf(path));
    const rows = path.endsWith('.json')
      ? readDocument(path, reportDamage)
      : readJsonLinesFile(path, reportDamage, (line) => !UNNEEDED.test(line));
    yield* entriesOf(rows, reader);
  },
};
