// Imports made-up history into a fresh collector, and reads the same files with `ccusage` if that is on the PATH.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BIN, removeFolder, scratchFolder, startCollector, type Collector } from '../tests/support/collector';
import { writeHistory, type History } from './history-generator';

const MEGABYTES = Number(process.env.TURNTREE_BENCH_IMPORT_MB ?? 500);

/** Makes a Node process print what it used as it exits. */
const PRINT_USAGE = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;

function run(command: string, args: string[], home: string) {
  const start = performance.now();
  const result = spawnSync(command, args, { env: { HOME: home, PATH: process.env.PATH }, encoding: 'utf8' });
  if (result.status) throw new Error(`${command} failed: ${result.stderr}`);
  return { ...result, seconds: (performance.now() - start) / 1000 };
}

/** Linux only. */
function usageOf(pid: number) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15).map(Number);
  const peakKb = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
  return { cpuSeconds: (user + system) / 100, peakMb: peakKb / 1024 };
}

async function checkSums(collector: Collector, history: History) {
  const found = { turns: 0, outputTokens: 0 };
  for (let cursor = ''; cursor !== null;) {
    const page = await collector.get(
      `turns?from=0&to=9e12&limit=1000${cursor && `&cursor=${encodeURIComponent(cursor)}`}`,
    );
    found.turns += page.turns.length;
    for (const { tokens } of page.turns) found.outputTokens += tokens.output;
    cursor = page.next;
  }
  if (found.turns !== history.turns || found.outputTokens !== history.outputTokens) {
    throw new Error(`Wrote ${JSON.stringify(history)}, but the store has ${JSON.stringify(found)}.`);
  }
}

export async function benchImport() {
  const home = scratchFolder();
  const history = writeHistory(home, MEGABYTES * 1e6);
  const collector = await startCollector({ home, dataDir: join(home, 'data') });
  try {
    const args = ['--import', PRINT_USAGE, BIN, 'import', '--endpoint', collector.url];
    const start = performance.now();
    const first = run(process.execPath, args, home);
    await collector.settle();
    const seconds = (performance.now() - start) / 1000;
    const client = JSON.parse(first.stderr.trim().split('\n').at(-1));
    const server = process.platform === 'linux' ? usageOf(collector.pid) : undefined;
    await checkSums(collector, history);
    const second = run(process.execPath, args, home);
    const ccusage = run('ccusage', ['daily', '--offline', '--json'], home);

    const megabytes = history.bytes / 1e6;
    const figures = {
      'history, MB': megabytes,
      turns: history.turns,
      'sent, MB/s': megabytes / first.seconds,
      'queryable, MB/s': megabytes / seconds,
      'second import, s': second.seconds,
      'client CPU, s': (client.userCPUTime + client.systemCPUTime) / 1e6,
      'client peak memory, MB': client.maxRSS / 1024,
      'collector CPU, s': server?.cpuSeconds,
      'collector peak memory, MB': server?.peakMb,
      'ccusage, MB/s': ccusage.error ? undefined : megabytes / ccusage.seconds,
    };
    console.table(
      Object.fromEntries(
        Object.entries(figures).map(([name, value]) => [name, value ? Number(value.toFixed(1)) : 'not measured']),
      ),
    );
    return figures;
  } finally {
    await collector.stop();
    removeFolder(home);
  }
}
