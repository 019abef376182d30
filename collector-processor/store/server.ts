import { ClickHouseError, ClickHouseLogLevel, createClient, type ClickHouseSettings } from '@clickhouse/client';
import { randomUUID } from 'node:crypto';
import { addAbortSignal, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { messageOf, UserError } from '../user-error';
import { INSERT_SECONDS, OUTPUT_SETTINGS, QUERY_SECONDS, QueryTimeout, type Database, type Params } from './database';
import { onceItWorks } from './once';

const DEFAULT_DATABASE = 'turntree';
const CONNECT_SECONDS = 5;
/** How long after its own time limit the server may take to say so. */
const GRACE_SECONDS = 5;

const MANY_WRITERS = ['inbox', 'migrations'];

const SETTINGS: ClickHouseSettings = {
  ...OUTPUT_SETTINGS,
  // Otherwise an error in mid-result follows a 200, and half a result passes for the whole.
  wait_end_of_query: 1,
  async_insert: 0,
};

/** No answer came, so trying again may help. A write may or may not have happened. */
export class ServerUnreachable extends UserError {}

interface Request {
  query: string;
  seconds: number;
  params?: Params;
  settings?: ClickHouseSettings;
  rows?: Buffer | readonly Buffer[];
}

/** A pool of connections to one database. */
class Pool {
  private readonly client;
  private closed = false;

  constructor(private readonly url: URL) {
    try {
      this.client = createClient({
        url,
        application: 'turntree',
        // Each request has a deadline of its own.
        request_timeout: 0,
        log: { level: ClickHouseLogLevel.OFF },
      });
    } catch (cause) {
      throw new UserError(`--clickhouse-url is not valid. ${messageOf(cause)}`);
    }
  }

  async send({ query, seconds, params, settings, rows }: Request): Promise<string> {
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), (seconds + GRACE_SECONDS) * 1000);
    try {
      if (this.closed) throw new Error('the connection is closed');
      const { stream } = await this.client.exec({
        query,
        query_params: params,
        clickhouse_settings: { ...SETTINGS, max_execution_time: seconds, ...settings },
        abort_signal: deadline.signal,
        ...(rows && { values: Readable.from(rows, { objectMode: false }) }),
      });
      return (await buffer(addAbortSignal(deadline.signal, stream))).toString();
    } catch (error) {
      if (error instanceof ClickHouseError) {
        throw error.type === 'TIMEOUT_EXCEEDED' ? new QueryTimeout(`The query took more than ${seconds} s.`) : error;
      }
      const why = deadline.signal.aborted ? `no answer in ${seconds + GRACE_SECONDS} s` : reasonOf(error);
      throw new ServerUnreachable(`ClickHouse at ${this.url.host} cannot be reached: ${why}`);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Also ends the requests that are under way. */
  close(): Promise<void> {
    this.closed = true;
    return this.client.close();
  }
}

/** A name with several addresses fails with a code and no message. A proxy's error is a whole page. */
function reasonOf(error: unknown): string {
  return (messageOf(error) || String((error as NodeJS.ErrnoException).code)).replace(/\s+/g, ' ').slice(0, 300);
}

/** Errors never quote the URL, which may hold a password. */
function parseUrl(text: string): URL {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UserError(
      "--clickhouse-url takes ClickHouse's HTTP interface, as http[s]://user:password@host:8123/database. " +
        'Percent-encode any special character in the password.',
    );
  }
  url.password ||= encodeURIComponent(process.env.TURNTREE_CLICKHOUSE_PASSWORD ?? '');
  url.pathname = url.pathname.replace(/^\/|\/$/g, '') || DEFAULT_DATABASE;
  if (!/^\/\w+$/.test(url.pathname)) {
    throw new UserError('The database in --clickhouse-url may have only letters, digits and underscores.');
  }
  return url;
}

/** Creates the database if there is none, which spares a user who was given one the right to do so. Gives its engine. */
async function ensureDatabase(url: URL): Promise<string> {
  const name = url.pathname.slice(1);
  const outside = new URL(url);
  outside.pathname = '';
  const pool = new Pool(outside);
  const ask = (query: string): Promise<string> => pool.send({ query, params: { name }, seconds: CONNECT_SECONDS });
  try {
    const engine = await ask('SELECT engine FROM system.databases WHERE name = {name:String}');
    if (!engine) await ask('CREATE DATABASE IF NOT EXISTS {name:Identifier}');
    return engine.trim();
  } catch (error) {
    throw error instanceof ClickHouseError
      ? new UserError(`ClickHouse at ${url.host} refused to open the database ${name}. ${error.message.trim()}`)
      : error;
  } finally {
    await pool.close();
  }
}

/** Connects at the first call, and again at the next if that failed. */
export async function openServer(address: string): Promise<Database> {
  const url = parseUrl(address);
  const pools = { read: new Pool(url), write: new Pool(url), upkeep: new Pool(url) };
  const connect = onceItWorks(() => ensureDatabase(url));

  return {
    kind: 'server',
    async run(query, params, format, { lane = 'read', seconds = QUERY_SECONDS } = {}) {
      await connect();
      // Assembly from a replica that lags would give wrong sums. A page that lags is only late.
      const settings = { default_format: format, select_sequential_consistency: lane === 'read' ? '0' : '1' };
      return pools[lane].send({ query, params, seconds, settings: settings as ClickHouseSettings });
    },
    async insert(table, columns, rows) {
      const settings: ClickHouseSettings = {
        // Replicated tables drop a block that they have seen before, even if its rows were deleted since.
        insert_deduplication_token: randomUUID(),
        // Sequential reads need inserts that take turns. Tables with many writers may be read late instead.
        ...((await connect()) === 'Replicated' && {
          insert_quorum: 'auto',
          insert_quorum_parallel: MANY_WRITERS.includes(table) ? 1 : 0,
        }),
      };
      const query = `INSERT INTO ${table} (${columns.join()}) FORMAT TabSeparated`;
      await pools.write.send({ query, rows, settings, seconds: INSERT_SECONDS });
    },
    async close() {
      await Promise.all(Object.values(pools).map((pool) => pool.close()));
    },
  };
}
