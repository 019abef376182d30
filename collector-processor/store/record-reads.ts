// Reads of raw records: a span's sources, a turn's log lines, and what the status shows.
import type { LogLevel, SourceRecord, UnreadRecords } from '../../schema/api';
import type { JsonObject } from '../../schema/json';
import { chunked, sortedUnique } from '../record/collections';
import type { RecordContent } from '../record/record';
import { MAX_LIST_PARAM, select, selectDocs, type Database } from './database';
import type { After } from './turn-lists';

const MAX_SOURCE_RECORDS = 100;

const OF_TURN = 'key IN (SELECT arrayJoin(keys) FROM turns FINAL WHERE id = {turnId:String})';

export async function readResources(db: Database, wanted: readonly string[]): Promise<Map<string, JsonObject>> {
  const sql = 'SELECT id, attributes FROM resources WHERE id IN {ids:Array(String)} ORDER BY id';
  const resources = new Map<string, JsonObject>();
  for (const ids of chunked(sortedUnique(wanted), MAX_LIST_PARAM)) {
    for (const { id, attributes } of await select<{ id: string; attributes: string }>(db, sql, { ids })) {
      resources.set(id, JSON.parse(attributes) as JsonObject);
    }
  }
  return resources;
}

export async function readSourceRecords(db: Database, turnId: string, spanId: string): Promise<SourceRecord[]> {
  const rows = await select<Omit<SourceRecord, 'resource' | 'content'> & { resource: string; content: string }>(
    db,
    `SELECT id, source, name, time, resource, content FROM records FINAL
     WHERE ${OF_TURN} AND id IN (SELECT arrayJoin(record_ids) FROM spans FINAL WHERE turn_id = {turnId:String} AND id = {spanId:String})
     ORDER BY time, id LIMIT ${MAX_SOURCE_RECORDS}`,
    { turnId, spanId },
  );
  const resources = await readResources(
    db,
    rows.map((row) => row.resource),
  );
  return rows.map((row) => ({
    ...row,
    resource: resources.get(row.resource) ?? {},
    content: JSON.parse(row.content) as JsonObject,
  }));
}

export async function readTurnResources(db: Database, turnId: string): Promise<JsonObject[]> {
  const sql = `SELECT DISTINCT resource FROM records
    WHERE ${OF_TURN} AND id IN (SELECT arrayJoin(record_ids) FROM spans FINAL WHERE turn_id = {turnId:String}) LIMIT 50`;
  const ids = (await select<{ resource: string }>(db, sql, { turnId })).map((row) => row.resource);
  return [...(await readResources(db, ids)).values()].filter((resource) => Object.keys(resource).length);
}

export interface LogFilter {
  turnId: string;
  agents: string[];
  levels: LogLevel[];
  q: string;
}

export interface StoredLog {
  id: string;
  agentId: string;
  time: number;
  level: LogLevel;
  noise: 0 | 1;
  content: RecordContent;
}

/** Joins the turn's log records to the agents that claim their scopes. */
const LOG_LINES = `FROM (
    SELECT id, time, log_scope, log_level, noise, content FROM records FINAL
    WHERE ${OF_TURN} AND log_level != '' AND (empty({levels:Array(String)}) OR has({levels:Array(String)}, log_level))
      AND ({q:String} = '' OR positionCaseInsensitiveUTF8(content, {q:String}) > 0)
  ) AS line
  JOIN (
    SELECT claim.1 AS scope, claim.2 AS agent, claim.3 AS since, claim.4 AS until FROM turns FINAL
    ARRAY JOIN JSONExtract(log_claims, 'Array(Tuple(scope String, agentId String, \`from\` Nullable(Float64), \`to\` Nullable(Float64)))') AS claim
    WHERE id = {turnId:String}
  ) AS claim ON claim.scope = line.log_scope
  WHERE time >= ifNull(since, time) AND (until IS NULL OR time < until) AND (empty({agents:Array(String)}) OR has({agents:Array(String)}, agent))`;

export function readLogs(
  db: Database,
  filter: LogFilter,
  page: { noise: boolean; limit: number; after?: After },
): Promise<StoredLog[]> {
  const [afterTime, afterId] = page.after ?? [-1, ''];
  const sql = `SELECT concat('{"id":"', id, '","agentId":"', agent, '","time":', toString(time), ',"level":"', log_level,
      '","noise":', toString(noise), ',"content":', content, '}')
    ${LOG_LINES} AND noise <= {noise:UInt8} AND (time, id) > ({afterTime:Float64}, {afterId:String}) ORDER BY time, id LIMIT {limit:UInt32}`;
  return selectDocs(db, sql, { ...filter, noise: Number(page.noise), limit: page.limit, afterTime, afterId });
}

export async function countLogs(db: Database, filter: LogFilter): Promise<{ lines: number; housekeeping: number }> {
  return (
    await select<{ lines: number; housekeeping: number }>(
      db,
      `SELECT count() AS lines, countIf(noise) AS housekeeping ${LOG_LINES}`,
      { ...filter },
    )
  )[0]!;
}

export function countUnread(db: Database): Promise<UnreadRecords[]> {
  return select(
    db,
    `SELECT vendor, name, problem, count() AS count FROM records FINAL
     WHERE (key, id) IN (SELECT key, id FROM records WHERE problem != '') AND problem != ''
     GROUP BY vendor, name, problem ORDER BY count DESC, vendor, name LIMIT 100`,
  );
}

export async function readLastHeard(db: Database): Promise<Record<string, number>> {
  const sql = "SELECT vendor, max(received) AS at FROM records WHERE source != 'history' GROUP BY vendor";
  return Object.fromEntries(
    (await select<{ vendor: string; at: number }>(db, sql)).map(({ vendor, at }) => [vendor, at]),
  );
}

export async function readDiskBytes(db: Database): Promise<number> {
  const sql = 'SELECT sum(bytes_on_disk) AS bytes FROM system.parts WHERE database = currentDatabase() AND active';
  return (await select<{ bytes: number }>(db, sql))[0]?.bytes ?? 0;
}
