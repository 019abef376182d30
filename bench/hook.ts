// One hook, from start to exit, beside an empty Node.js program. They take turns, so that both meet the same noise.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BIN, removeFolder, scratchFolder, startCollector } from '../tests/support/collector';
import { median } from './measure/timing';

const RUNS = 60;
const TARGET_MS = 20;

export async function benchHook(): Promise<void> {
  const home = scratchFolder();
  const empty = join(home, 'empty.js');
  writeFileSync(empty, '');
  const input = JSON.stringify({
    hook_event_name: 'PostToolUse',
    session_id: 'bench',
    cwd: process.cwd(),
    tool_name: 'Read',
    tool_use_id: 'toolu_1',
    tool_response: { content: 'const token = process.env.TOKEN;\n'.repeat(120) },
  });
  const time = async (args: string[]): Promise<number> => {
    const start = performance.now();
    const child = spawn(process.execPath, args, { env: { HOME: home } });
    child.stdin.on('error', () => {}).end(input);
    await once(child, 'exit');
    return performance.now() - start;
  };
  const compare = async (label: string, endpoint: string, settle?: () => Promise<unknown>): Promise<void> => {
    const [bare, hook]: [number[], number[]] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      bare.push(await time([empty]));
      hook.push(await time([BIN, 'hook', 'claude-code', '--endpoint', endpoint]));
      await settle?.();
    }
    const [base, own] = [median(bare), median(hook)];
    console.log(
      `Hook, ${label}: ${own.toFixed(1)} ms, ${(own / base).toFixed(2)} times an empty node start and ${(own - base).toFixed(1)} ms more (target: ${TARGET_MS} ms more; medians of ${RUNS})`,
    );
  };

  const collector = await startCollector();
  try {
    await compare('acknowledged by a collector', collector.url, collector.settle).finally(() => collector.stop());
    await compare('collector down', collector.url);
  } finally {
    removeFolder(home);
  }
}
