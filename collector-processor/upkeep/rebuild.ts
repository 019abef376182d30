import type { JsonObject } from '../../schema/json';
import type { Assembler } from '../pipeline/assembler';
import { BatchBuilder, noChange, touching, type Batch } from '../pipeline/batch';
import { chunked, entry } from '../record/collections';
import { select, type Database } from '../store/database';
import { LONG_WORK } from '../store/deletion';
import { pagesOf } from '../store/dump';
import { readResources } from '../store/record-reads';
import { parseRecord, RECORD_COLUMNS } from '../store/record-rows';
import { unescapeText } from '../store/tsv';

const GROUPS_AT_ONCE = 200;

const linesOf = (rows: string): string[] => rows.split('\n').slice(0, -1);
const keyOf = (line: string): string => unescapeText(line.slice(0, line.indexOf('\t')));
/** The columns that an adapter decides. The engine writes numbers and escapes in its own way, so lines cannot be compared. */
const verdictOf = (line: string): string => {
  const cells = line.split('\t', RECORD_COLUMNS.indexOf('resource'));
  cells[RECORD_COLUMNS.indexOf('time')] = '';
  return unescapeText(cells.join('\t'));
};

/** Runs stored records through today's adapters. Gives the batch, and the old rows of records whose key has changed. */
function reread(lines: string[], resources: Map<string, JsonObject>): { batch: Batch; moved: string[] } {
  const builder = new BatchBuilder();
  const prepared = new Map(
    [...resources].map(([id, attributes]) => [id, builder.resource(attributes, JSON.stringify(attributes))]),
  );
  // A record can be read before its resource is written. The round that is writing it reads it as today's adapters do.
  const kept = lines
    .map((line) => ({ line, record: parseRecord(line) }))
    .filter(({ record }) => prepared.has(record.resource));
  for (const { record } of kept) builder.addKept(record, { ...prepared.get(record.resource)!, id: record.resource });

  const batch = builder.finish();
  const fresh = linesOf(batch.rows.toString());
  const hasFact = new Set([...batch.changes].flatMap(([key, { facts }]) => facts.map((fact) => key + fact.id)));
  for (const change of batch.changes.values()) change.reread = [];
  for (const { line, record } of kept) {
    if (!hasFact.has(keyOf(line) + record.id))
      (entry(batch.changes, keyOf(line), noChange).reread ??= []).push(record.id);
  }
  const changed = fresh.filter((line, i) => verdictOf(line) !== verdictOf(kept[i]!.line));
  return {
    batch: {
      ...batch,
      rows: Buffer.from(changed.map((line) => `${line}\n`).join('')),
      resources: new Map(),
      heard: new Map(),
    },
    moved: kept.filter(({ line }, i) => keyOf(line) !== keyOf(fresh[i]!)).map(({ line }) => `${line}\t1\n`),
  };
}

/**
 * Extracts and assembles everything again, while ingest goes on, and yields the share that is done.
 * Facts whose records text retention has dropped stay as they are.
 */
export async function* rebuild(db: Database, assembler: Assembler): AsyncGenerator<number> {
  const [{ total } = { total: 0 }] = await select<{ total: number }>(db, 'SELECT count() AS total FROM records');
  let done = 0;
  await assembler.aside(async () => {});
  for await (const { rows } of pagesOf(db, 'records', RECORD_COLUMNS)) {
    const lines = linesOf(rows);
    const { batch, moved } = reread(
      lines,
      await readResources(
        db,
        lines.map((line) => parseRecord(line).resource),
      ),
    );
    await assembler.store([batch]);
    if (moved.length) await db.insert('records', [...RECORD_COLUMNS, 'is_deleted'], Buffer.from(moved.join('')));
    yield Math.min(0.99, (done += lines.length) / total);
  }

  const sql = `SELECT key FROM (SELECT key FROM facts UNION DISTINCT SELECT home FROM turns) WHERE key NOT IN (SELECT key FROM records)`;
  const withoutRecords = (await select<{ key: string }>(db, sql, {}, LONG_WORK)).map((row) => row.key);
  for (const keys of chunked(withoutRecords, GROUPS_AT_ONCE)) {
    await assembler.store([touching(keys)]);
    yield 0.99;
  }
}
