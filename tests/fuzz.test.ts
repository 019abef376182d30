// Damaged copies of real input. FUZZ_ROUNDS=50 runs fifty times as many, and a failure names its seed.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../collector-processor/receive/refusal';
import { ADAPTERS } from '../collector-processor/vendors/registry';
import { decode, recordRows, turnsOf, turnsOfBatches } from './support/assembled';
import { removeFolder, scratchFolder, startCollector } from './support/collector';
import { expectSums, generateSession } from './support/generated';
import { historyRequests } from './support/history';
import { mutator } from './support/mutate';
import { loadRecording } from './support/recordings';
import { SAMPLE_TRANSCRIPTS, SAMPLES } from './support/samples';
import { stepsOf } from './support/transcript-steps';
import { faultsOf } from './support/well-formed';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 1);
jest.setTimeout(120_000 * ROUNDS);

const RECORDINGS = [
  ...['claude-code/04', 'claude-code/05', 'claude-code/10', 'claude-code/24', 'claude-code/29'],
  ...['codex/02', 'codex/05', 'codex/07', 'gemini-cli/02', 'gemini-cli/05', 'opencode/02', 'opencode/05'],
].map(loadRecording);
const SENDERS = [
  ...RECORDINGS.map(({ name, requests }) => ({ name, requests, runs: 5 })),
  ...Object.entries(SAMPLES).map(([name, requests]) => ({ name, requests, runs: 200 })),
];

/** Runs a check with mutators from gentle to rough. */
async function fuzz(runs: number, check: (mutate: ReturnType<typeof mutator>) => unknown) {
  for (let seed = 0; seed < runs * ROUNDS; seed++) {
    try {
      await check(mutator(seed, [8, 20, 50, 150, 500][seed % 5]));
    } catch (error) {
      error.message = `Seed ${seed}: ${error.message}`;
      throw error;
    }
  }
}

function decodeOrRefuse(request) {
  try {
    return [decode(request)];
  } catch (error) {
    if (error instanceof Refusal && error.status === 400) return [];
    throw error;
  }
}

function expectSound(requests) {
  const batches = requests.flatMap(decodeOrRefuse);
  expect(recordRows(batches).filter((row) => row.problem === 'failed')).toEqual([]);
  expect(turnsOfBatches(batches).flatMap(faultsOf)).toEqual([]);
}

const transcriptsIn = (home: string) =>
  readdirSync(home, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(home, name));

test('every adapter has input to damage', () => {
  const vendors = SENDERS.flatMap(({ requests }) =>
    recordRows(requests.slice(0, 20).map(decode)).map((row) => row.vendor),
  );
  expect(vendors).toEqual(expect.arrayContaining(ADAPTERS.map(({ id }) => id)));
  for (const requests of Object.values(SAMPLES)) expect(turnsOf(requests)).toHaveLength(1);
});

test.each(SENDERS)('damaged requests of $name are refused or give sound trees', ({ requests, runs }) =>
  fuzz(runs, (mutate) => expectSound(requests.map(mutate.request))),
);

test.each(RECORDINGS)(
  'damaged history of $name, alone and beside its live records, gives sound trees',
  async (recording) => {
    const whole = await historyRequests(recording.writeHome);
    await fuzz(3, async (mutate) => {
      const fromDamagedFiles = await historyRequests((home) => {
        recording.writeHome(home);
        for (const path of transcriptsIn(home)) writeFileSync(path, mutate.lines(readFileSync(path, 'utf8')));
      });
      expectSound(fromDamagedFiles);
      expectSound([...whole.map(mutate.request), ...recording.requests]);
    });
  },
);

test.each(ADAPTERS.filter((adapter) => adapter.transcripts))(
  "damaged lines give $id's transcript reader sound steps",
  async ({ id, transcripts }) => {
    const home = scratchFolder();
    for (const recording of RECORDINGS) if (recording.name.startsWith(id)) recording.writeHome(home);
    const linesOf = (path) => readFileSync(path, 'utf8').trim().split('\n');
    const files =
      id in SAMPLE_TRANSCRIPTS
        ? [SAMPLE_TRANSCRIPTS[id]]
        : transcriptsIn(home).map((path) => linesOf(path).map((line) => JSON.parse(line)));
    removeFolder(home);

    let steps = 0;
    const isTime = (time) => time === null || Number.isFinite(time);
    const isText = (text) => text === null || typeof text === 'string';
    await fuzz(100, async (mutate) => {
      const file = mutate.pick(files);
      const start = Date.parse(file.find((line) => line.timestamp)?.timestamp) || 0;
      const lines = file.map((line) => mutate.value(line));
      const objects = lines.filter((line) => line && typeof line === 'object' && !Array.isArray(line));
      const read = await stepsOf(transcripts, JSON.parse(JSON.stringify(objects)), {
        start,
        role: mutate.pick(['main', 'subagent']),
      });
      const isSound = ({ name, nativeId = null, input, result, start, end }) =>
        typeof name === 'string' && [nativeId, input, result].every(isText) && [start, end].every(isTime);
      expect(read.filter((step) => !isSound(step))).toEqual([]);
      steps += read.length;
    });
    expect(steps).toBeGreaterThan(0);
  },
);

test('no damaged request stops the store or breaks a reply, and a whole session beside them is exact', async () => {
  const collector = await startCollector();
  try {
    const session = generateSession({ seed: 1 });
    const histories = await Promise.all(RECORDINGS.map(({ writeHome }) => historyRequests(writeHome)));
    const all = [...SENDERS.flatMap(({ requests }) => requests), ...histories.flat()];
    const statuses = new Set();
    await fuzz(3, async (mutate) => {
      const queue = all.filter(() => mutate.below(2)).map(mutate.request);
      const sender = async () => {
        while (queue.length) {
          const reply = await collector.post(queue.pop());
          await reply.arrayBuffer();
          statuses.add(reply.status);
        }
      };
      await Promise.all(Array.from({ length: 8 }, sender));
    });
    await collector.ingest(session.requests).catch(() => {});
    expect(await collector.get('status')).toMatchObject({ pending: 0, storeError: null, failedSessions: [] });
    expect(statuses).toEqual(new Set([200, 400]));
    await expectSums(collector, session);

    await collector.get('sessions?limit=1000');
    await collector.get('figures?metric=cost&metric=tokens&metric=durationP95&groupBy=model');
    await collector.get('runs?sort=duration');
    for (const { id } of (await collector.get('turns?limit=60&sort=duration')).turns) {
      const turn = { ...(await collector.get(`turns/${id}`)), ...(await collector.get(`turns/${id}/agents`)) };
      expect(faultsOf(turn)).toEqual([]);
      await collector.get(`turns/${id}/logs?noise=true`);
    }
    expect(await (await collector.fetch('/metrics')).text()).toContain('turntree_store_up 1');
  } finally {
    await collector.stop();
  }
});
