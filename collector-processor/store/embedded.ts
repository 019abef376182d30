import type { Session } from 'chdb';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UserError } from '../user-error';
import {
  INSERT_SECONDS,
  OUTPUT_SETTINGS,
  QUERY_SECONDS,
  QueryTimeout,
  type Database,
  type QueryOptions,
} from './database';
import { RowFiles } from './row-files';
import { formatCell, quoted } from './tsv';

const DATABASE = 'turntree';
const CONNECTIONS = { read: 3, write: 2, upkeep: 1 };

/** The engine's caches default to gigabytes each, and it would keep deleted rows on disk for minutes. */
const ENGINE_CONFIG = `<clickhouse>
  <mark_cache_size>${32 << 20}</mark_cache_size>
  <index_mark_cache_size>${16 << 20}</index_mark_cache_size>
  <primary_index_cache_size>${32 << 20}</primary_index_cache_size>
  <text_index_tokens_cache_size>${32 << 20}</text_index_tokens_cache_size>
  <merge_tree><old_parts_lifetime>1</old_parts_lifetime></merge_tree>
</clickhouse>`;

const SESSION_SETTINGS = {
  ...OUTPUT_SETTINGS,
  max_query_size: 16 << 20,
  max_memory_usage: 2 ** 30,
  max_execution_time: INSERT_SECONDS,
  input_format_parallel_parsing: 0,
};

/** A connection runs one call at a time and each waiting call holds a thread, so the queue is kept here. */
class Lane {
  private readonly waiting: ((session: Session) => void)[] = [];

  constructor(private readonly idle: Session[]) {}

  async use<Result>(task: (session: Session) => Promise<Result>): Promise<Result> {
    const session = this.idle.pop() ?? (await new Promise<Session>((take) => this.waiting.push(take)));
    try {
      return await task(session);
    } finally {
      const next = this.waiting.shift();
      if (next) next(session);
      else this.idle.push(session);
    }
  }
}

async function loadEngine(): Promise<typeof import('chdb')> {
  try {
    return await import('chdb');
  } catch (cause) {
    throw new UserError(
      process.platform === 'win32'
        ? 'Embedded ClickHouse does not run on Windows. Pass --clickhouse-url, or run Turntree in WSL.'
        : 'Embedded ClickHouse (the npm package chdb) could not be loaded. Install it, or pass --clickhouse-url.',
      { cause },
    );
  }
}

/** The engine takes over these signals, and then a crash hangs the process for minutes with its ports open. */
function restoreSignals(): void {
  const none = (): void => {};
  // Removing a signal's last listener gives it back its default action.
  for (const signal of ['SIGABRT', 'SIGSEGV', 'SIGBUS', 'SIGILL', 'SIGFPE', 'SIGTRAP', 'SIGTSTP'])
    process.on(signal, none).off(signal, none);
}

/** Only for the main thread: the process crashes when a worker that loaded the engine ends. */
export async function openEmbedded(dataDir: string): Promise<Database> {
  const engine = await loadEngine();
  const configFile = join(dataDir, 'clickhouse.xml');
  const sessions: Session[] = [];

  function connect(): Session {
    const session = new engine.Session(join(dataDir, 'clickhouse'), {
      connectionArgs: [`--config-file=${configFile}`],
    });
    const settings = Object.entries(SESSION_SETTINGS).map(([name, value]) => `${name} = ${value}`);
    session.query(`CREATE DATABASE IF NOT EXISTS ${DATABASE}; USE ${DATABASE}; SET ${settings.join()}`);
    sessions.push(session);
    return session;
  }

  const lane = (name: keyof typeof CONNECTIONS): Lane => new Lane(Array.from({ length: CONNECTIONS[name] }, connect));
  let lanes: Record<NonNullable<QueryOptions['lane']>, Lane>;
  try {
    // It is not written again, so that the store opens on a full disk.
    if (!existsSync(configFile) || readFileSync(configFile, 'utf8') !== ENGINE_CONFIG)
      writeFileSync(configFile, ENGINE_CONFIG);
    lanes = { read: lane('read'), write: lane('write'), upkeep: lane('upkeep') };
  } catch (cause) {
    throw new UserError(
      `The store in ${dataDir} could not be opened. If another Turntree is using it, stop that one or pass another --data-dir.`,
      { cause },
    );
  } finally {
    restoreSignals();
  }

  const rowFiles = new RowFiles(resolve(dataDir, 'inserting'));

  return {
    kind: 'embedded',
    async run(sql, params, format, { lane = 'read', seconds = QUERY_SECONDS } = {}) {
      // The engine's own binding has one queue for the whole process, where a slow search would hold up everything.
      const bound = Object.entries(params).map(([name, value]) => `, param_${name} = ${quoted(formatCell(value))}`);
      const script = `SET max_execution_time = ${seconds}${bound.join('')}; ${sql}`;
      try {
        return (await lanes[lane].use((session) => session.queryAsync(script, { format }))).text();
      } catch (error) {
        throw String(error).includes('TIMEOUT_EXCEEDED')
          ? new QueryTimeout(`The query took more than ${seconds} s.`)
          : error;
      }
    },
    insert: (table, columns, rows) =>
      rowFiles.use([rows].flat(), async (pattern) => {
        const script = `SET max_execution_time = ${INSERT_SECONDS};
          INSERT INTO ${table} (${columns.join()}) FROM INFILE ${quoted(pattern)} FORMAT TabSeparated`;
        await lanes.write.use((session) => session.queryAsync(script));
      }),
    async close() {
      await engine.drainPending();
      for (const session of sessions) session.close();
    },
  };
}
