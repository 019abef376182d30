import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Database } from 'node-sqlite3-wasm';
import { turnsOf } from '../../../tests/support/assembled';
import { removeFolder, scratchFolder } from '../../../tests/support/collector';
import { loadRecording, loadRecordings } from '../../../tests/support/recordings';
import { expectTruth } from '../../../tests/support/truth';
import { opencodeHistory } from './history';

let home: string;
beforeEach(() => (home = scratchFolder()));
afterEach(() => removeFolder(home));

async function entriesIn(
  folder,
  reportDamage = (message): void => {
    throw new Error(message);
  },
  env = {},
) {
  const entries = [];
  for (const path of await opencodeHistory.files(folder, env)) {
    for await (const batch of opencodeHistory.read(path, reportDamage)) entries.push(...batch);
  }
  return entries;
}
const request = (entries) => ({
  path: '/v1/history/opencode',
  headers: {},
  body: entries.map((entry) => JSON.stringify(entry)).join('\n'),
});

/** The database holds neither the title call nor attempts that were retried. */
function asStored({ turns }, recording: string) {
  const keepsErrors = recording.includes('fatal');
  const stored = (agent) => ({ ...agent, apiErrors: keepsErrors ? agent.apiErrors : 0 });
  return {
    turns: turns.map(({ agents }) => ({ agents: agents.filter((agent) => agent.name !== 'title').map(stored) })),
  };
}

describe.each(loadRecordings('opencode'))('$name', ({ name, writeHome, truth, requests }) => {
  beforeEach(() => writeHome(home));

  test('imports its true trees, with texts or without', async () => {
    const entries = await entriesIn(home);
    const bare = entries.map(({ time, facts }) => ({ time, facts }));
    for (const sent of [entries, bare]) expectTruth(turnsOf([request(sent)]), asStored(truth.sessions[0], name));
    expect(turnsOf([request(entries)]).map((turn) => turn.prompt)).toEqual(
      truth.sessions[0].turns.map((turn) => turn.prompt),
    );
    // Every prompt, reply, argument and output has a space or a slash in it.
    expect(JSON.stringify(bare)).not.toMatch(/[ /]/);
  });

  test('changes no sum of the live session, however often it is imported', async () => {
    const turns = turnsOf([request(await entriesIn(home)), ...requests, request(await entriesIn(home))]);
    expectTruth(turns, truth.sessions[0]);
    const summary = ({ id, costUsd, outcome }) => ({ id, costUsd, outcome });
    expect(turns.map(summary)).toEqual(turnsOf(requests).map(summary));
  });
});

test('reads what is still in the write-ahead log, passes over a damaged row, and changes no file', async () => {
  loadRecording('opencode/01').writeHome(home);
  const [path] = await opencodeHistory.files(home, {});
  const running = join(home, 'running', '.local', 'share', 'opencode');
  const db = new Database(path);
  db.exec(`PRAGMA locking_mode = EXCLUSIVE;
    UPDATE part SET data = replace(data, 'cart test', 'basket test');
    UPDATE part SET data = '{"type":' WHERE id = (SELECT min(id) FROM part WHERE data LIKE '%step-start%')`);
  mkdirSync(running, { recursive: true });
  for (const file of ['opencode.db', 'opencode.db-wal']) copyFileSync(join(dirname(path), file), join(running, file));
  db.close();

  const files = () => readdirSync(running).map((file) => [file, readFileSync(join(running, file), 'base64')]);
  const [before, damage] = [files(), []];
  const entries = await entriesIn(join(home, 'running'), (message) => damage.push(message));
  expect(turnsOf([request(entries)])[0].prompt).toBe('Why is the basket test failing?');
  expect(damage).toEqual([expect.stringMatching(/^part prt_\w+ is not a JSON object$/)]);
  expect(files()).toEqual(before);
});

test('finds nothing where OpenCode never ran, and names the cause when the file is no database', async () => {
  expect(await entriesIn(home)).toEqual([]);
  mkdirSync(join(home, 'opencode'));
  writeFileSync(join(home, 'opencode', 'opencode.db'), 'Some other file, long enough to hold a header. '.repeat(20));
  await expect(entriesIn('/nowhere', undefined, { XDG_DATA_HOME: home })).rejects.toThrow('not a database');
});
