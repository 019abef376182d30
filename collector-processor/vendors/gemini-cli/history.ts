import { readFile } from 'node:fs/promises';
import { sep } from 'node:path';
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

export const geminiCliHistory: HistoryReader = {
  vendor: 'gemini-cli',
  async files(home, env) {
    const root = chatsRoot(home, env);
    const found = await filesUnder(root, /\.jsonl?$/);
    return found.filter((path) => path.slice(root.length).split(sep)[2] === 'chats');
  },
  read(path, reportDamage) {
    const rows = path.endsWith('.json')
      ? readDocument(path, reportDamage)
      : readJsonLinesFile(path, reportDamage, (line) => !UNNEEDED.test(line));
    return entriesOf(rows, new ChatReader(path));
  },
};
