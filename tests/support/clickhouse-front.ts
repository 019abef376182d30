import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../../collector-processor/package';

const [USER, PASSWORD] = ['turntree', 'front p@ss/word'];

/** Stands in for a ClickHouse server: its HTTP interface on the embedded engine, in a process of its own. */
export async function startClickHouseFront() {
  const folder = mkdtempSync(join(tmpdir(), 'turntree-front-'));
  const child = fork(packagePath('tests/support/clickhouse-front-process.mjs'), [folder, `${USER}:${PASSWORD}`], {
    execArgv: [],
  });
  const exited = once(child, 'exit');

  async function reply() {
    const died = exited.then(() => Promise.reject(new Error('The ClickHouse front has ended.')));
    return (await Promise.race([once(child, 'message'), died]))[0];
  }

  /** Resolves to the faults as they were. */
  function setFaults(faults: object) {
    child.send(faults);
    return reply();
  }

  return {
    /** For `--clickhouse-url`. Add `/name` for a database of your own. */
    url: `http://${USER}:${encodeURIComponent(PASSWORD)}@127.0.0.1:${await reply()}`,
    /** Cuts every connection, until called with `false`. */
    down: (down = true) => setFaults({ down }),
    /** Holds each request this long before running it. */
    slow: (delayMs: number) => setFaults({ delayMs }),
    /** Runs the next inserts, into one table or any, and cuts the connection instead of replying. */
    dropInsertReplies: (count = 1, table = '') => setFaults({ dropReplies: count, dropTable: table }),
    repliesLeftToDrop: async () => Math.max(0, (await setFaults({})).dropReplies),
    async stop() {
      child.kill('SIGKILL');
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export type ClickHouseFront = Awaited<ReturnType<typeof startClickHouseFront>>;
