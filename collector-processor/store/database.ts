/** Values for `{name:Type}` placeholders. Times go as numbers: the drivers disagree on dates. */
export type Params = Record<string, string | number | readonly string[] | readonly number[]>;

export interface QueryOptions {
  /** Work that readers must not hold up, and that must not hold them up. */
  lane?: 'read' | 'write' | 'upkeep';
  /** The default is `QUERY_SECONDS`. */
  seconds?: number;
}

export const QUERY_SECONDS = 20;
export const INSERT_SECONDS = 120;
/** A server takes parameters in the URL, so longer lists go in several queries. */
export const MAX_LIST_PARAM = 1000;

/** What the embedded engine and a server have in common. All SQL is written once, against this. */
export interface Database {
  readonly kind: 'embedded' | 'server';
  /** Runs one statement and gives its output in a ClickHouse format. */
  run(sql: string, params: Params, format: string, options?: QueryOptions): Promise<string>;
  /** `rows` is tab-separated text: see `tsv.ts`. Resolves once they are durable. */
  insert(table: string, columns: readonly string[], rows: Buffer | readonly Buffer[]): Promise<void>;
  close(): Promise<void>;
}

export class QueryTimeout extends Error {}

/** Settings that make both drivers answer alike. */
export const OUTPUT_SETTINGS = {
  output_format_json_quote_64bit_integers: 0,
  output_format_json_escape_forward_slashes: 0,
} as const;

function lines(text: string): string[] {
  return text ? text.slice(0, -1).split('\n') : [];
}

export async function select<Row>(
  db: Database,
  sql: string,
  params: Params = {},
  options?: QueryOptions,
): Promise<Row[]> {
  return lines(await db.run(sql, params, 'JSONEachRow', options)).map((line) => JSON.parse(line) as Row);
}

/** For a query of one column that holds JSON, which is then not escaped a second time. */
export async function selectDocs<Doc>(
  db: Database,
  sql: string,
  params: Params = {},
  options?: QueryOptions,
): Promise<Doc[]> {
  return lines(await db.run(sql, params, 'TabSeparatedRaw', options)).map((line) => JSON.parse(line) as Doc);
}

export async function execute(db: Database, sql: string, params: Params = {}, options?: QueryOptions): Promise<void> {
  await db.run(sql, params, 'TabSeparated', { lane: 'write', ...options });
}
