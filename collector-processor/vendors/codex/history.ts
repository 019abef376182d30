import { filesUnder, type HistoryReader } from '../history';
import { entriesOf } from '../history-steps';
import { readJsonLinesFile } from '../json-lines';
import { RolloutReader } from './rollout';
import { rolloutFolders } from './transcript';

/** Instructions, reasoning and copies of the context: most of a rollout's bytes. Their kind is at the start of the row. */
const UNNEEDED =
  /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?:world_state"|compacted"|response_item","payload":\{"type":"(?:reasoning"|additional_tools"|message",(?:"id":"[^"]*",)?"role":"(?:developer|user)"))/;

export const codexHistory: HistoryReader = {
  vendor: 'codex',
  async files(home, env) {
    const found = await Promise.all(
      rolloutFolders(home, env).map((folder) => filesUnder(folder, /^rollout-.*\.jsonl$/)),
    );
    return found.flat();
  },
  read: (path, reportDamage) =>
    entriesOf(
      readJsonLinesFile(path, reportDamage, (line) => !UNNEEDED.test(line)),
      new RolloutReader(path),
    ),
};
