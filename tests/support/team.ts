// Collectors that share a ClickHouse front, each test in a database of its own.
import { openServer } from '../../collector-processor/store/server';
import { startClickHouseFront, type ClickHouseFront } from './clickhouse-front';
import { removeFolder, scratchFolder, startCollector, type Collector, type CollectorOptions } from './collector';
import type { Recording } from './recordings';
import { expectTruth } from './truth';

/** Call it at the top of a test file. Whatever a test starts through it is stopped after that test. */
export function useTeam() {
  let [databases, cleanUps] = [0, [] as (() => unknown)[]];
  const team = {
    front: undefined as ClickHouseFront,
    url: () => `${team.front.url}/test_${databases}`,
    async start(args: string[] = [], options: CollectorOptions = {}) {
      const collector = await startCollector({ ...options, args: ['--clickhouse-url', team.url(), ...args] });
      cleanUps.push(() => collector.stop('SIGKILL'));
      return collector;
    },
    async connect() {
      const db = await openServer(team.url());
      cleanUps.push(() => db.close());
      return db;
    },
    /** A data folder that outlasts its collector. */
    folder() {
      const folder = scratchFolder();
      cleanUps.push(() => removeFolder(folder));
      return folder;
    },
  };
  beforeAll(async () => void (team.front = await startClickHouseFront()));
  afterEach(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
    [databases, cleanUps] = [databases + 1, []];
    await team.front.down(false);
    await team.front.slow(0);
  });
  afterAll(() => team.front.stop());
  return team;
}

export async function expectRecordings(collector: Collector, recordings: Recording[]) {
  for (const session of recordings.flatMap(({ truth }) => truth.sessions)) {
    expectTruth(await collector.turnsOf(session.id), session);
  }
}
