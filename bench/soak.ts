// Two long runs on the embedded store, each ending with a check of every session's sums. Linux only.
import { deepStrictEqual } from 'node:assert';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { removeFolder, scratchFolder, startCollector, type Collector } from '../tests/support/collector';
import { generateSession, seeded } from '../tests/support/generated';
import { memoryOf } from '../tests/support/memory';
import type { Request } from '../tests/support/recordings';

const KILLS = Number(process.env.TURNTREE_BENCH_SOAK_KILLS ?? 50);
const MINUTES = Number(process.env.TURNTREE_BENCH_SOAK_MINUTES ?? 20);
const SEED = Number(process.env.TURNTREE_BENCH_SOAK_SEED ?? 1);
const OPEN_SESSIONS = 40;
const SENDERS = 16;
/** About 1,000 records a second in the steady run. */
const STEADY_REQUESTS_A_SECOND = 200;
const LONGEST_LIFE_MS = 3000;
const SAMPLES = 20;

/** An endless stream of requests from sessions that overlap, with the sums of all that have begun. */
class Load {
  readonly sums = new Map<string, object>();
  records = 0;
  private readonly random = seeded(SEED);
  private readonly open: Request[][] = Array.from({ length: OPEN_SESSIONS }, () => []);
  private readonly unacknowledged: Request[] = [];

  /** Sends the next request. One that fails is sent again later, and one that was acknowledged never is. */
  async sendOne(collector: Collector) {
    const request = this.unacknowledged.pop() ?? this.next();
    await collector.send(request).catch((error) => {
      this.unacknowledged.push(request);
      throw error;
    });
  }

  /** Sends the rest of the open sessions, and throws unless the store has exactly what was sent. */
  async finish(collector: Collector) {
    await collector.ingest([...this.unacknowledged, ...this.open.flat()], SENDERS);
    const found = new Map();
    for (let cursor = ''; cursor !== null;) {
      const page = await collector.get(`sessions?limit=500&cursor=${cursor}`);
      for (const { id, turnCount, llmCalls, toolCalls, tokens, partial } of page.sessions)
        found.set(id, { turnCount, llmCalls, toolCalls, output: tokens.output, partial });
      cursor = page.next;
    }
    for (const [id, sums] of this.sums) deepStrictEqual({ id, ...found.get(id) }, { id, ...sums });
    deepStrictEqual(found.size, this.sums.size);
  }

  private next() {
    const waiting = this.open[this.random.below(OPEN_SESSIONS)];
    if (!waiting.length) {
      const shape = {
        seed: SEED * 1e6 + this.sums.size,
        turns: 1 + this.random.below(6),
        steps: 1 + this.random.below(8),
      };
      const { id, requests, totals } = generateSession(shape);
      const { records, ...counts } = totals;
      this.sums.set(id, { turnCount: shape.turns, ...counts, partial: false });
      this.records += records;
      waiting.push(...requests);
    }
    return waiting.shift();
  }
}

/** The folders of parts on disk, those that wait to be removed included. */
function countParts(dataDir: string) {
  const below = (folder: string) => readdirSync(folder).map((name) => join(folder, name));
  const tables = below(join(dataDir, 'clickhouse', 'data', 'turntree'));
  return tables.flatMap(below).filter((path) => /_\d+_\d+_\d+$/.test(path)).length;
}

async function killUnderLoad(home: string) {
  const [load, random] = [new Load(), seeded(SEED)];
  for (let kill = 0; kill < KILLS; kill++) {
    const collector = await startCollector({ home });
    let alive = true;
    const sender = async () => {
      while (alive) await load.sendOne(collector).catch(() => sleep(10));
    };
    const senders = Array.from({ length: SENDERS }, sender);
    await sleep(random.below(LONGEST_LIFE_MS));
    const code = await collector.stop('SIGKILL');
    alive = false;
    await Promise.all(senders);
    if (code !== null) throw new Error(`The collector ended by itself: ${collector.output()}`);
  }
  const collector = await startCollector({ home });
  await load.finish(collector).finally(() => collector.stop());
  return { kills: KILLS, 'exact sessions': load.sums.size, records: load.records };
}

async function steadyLoad(home: string) {
  const load = new Load();
  const collector = await startCollector({ home });
  const [start, lengthMs] = [performance.now(), MINUTES * 60_000];
  const elapsed = () => performance.now() - start;
  const samples = [];
  let sent = 0;

  async function sender() {
    while (elapsed() < lengthMs) {
      await sleep(Math.max(0, (sent++ * 1000) / STEADY_REQUESTS_A_SECOND - elapsed()));
      await load.sendOne(collector);
    }
  }

  /** Someone is watching the newest turn. */
  async function reader() {
    for (; elapsed() < lengthMs; await sleep(1000)) {
      for (const { id } of (await collector.get('turns?limit=1')).turns) await collector.get(`turns/${id}`);
    }
  }

  async function sampler() {
    for (let sample = 1; sample <= SAMPLES; sample++) {
      await sleep(Math.max(0, (sample * lengthMs) / SAMPLES - elapsed()));
      const [{ pending, disk }, { resident, anonymous }] = [await collector.get('status'), memoryOf(collector.pid)];
      samples.push({
        minute: Number((elapsed() / 60_000).toFixed(1)),
        'records of sessions begun': load.records,
        pending,
        'resident, MiB': resident,
        'anonymous, MiB': anonymous,
        parts: countParts(collector.dataDir),
        'store, MiB': Math.round(disk.storeBytes / 2 ** 20),
      });
    }
  }

  try {
    await Promise.all([sampler(), reader(), ...Array.from({ length: SENDERS }, sender)]);
    await load.finish(collector);
    return samples;
  } finally {
    await collector.stop();
  }
}

async function inScratchHome<Result>(run: (home: string) => Promise<Result>) {
  const home = scratchFolder();
  return run(home).finally(() => removeFolder(home));
}

/** Either run is left out if its variable is 0. */
export async function benchSoak() {
  const killed = KILLS ? await inScratchHome(killUnderLoad) : undefined;
  if (killed) console.table(killed);
  const steady = MINUTES ? await inScratchHome(steadyLoad) : undefined;
  if (steady) console.table(steady);
  return { killed, steady };
}
