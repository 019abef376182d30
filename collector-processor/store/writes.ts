import { chunked } from '../record/collections';
import type { Fact } from '../vendors/adapter';
import type { Database } from './database';
import { DERIVED_TABLES, type DerivedRow, type DerivedTable } from './derived-rows';
import { parseRecord, RECORD_COLUMNS } from './record-rows';
import { formatTombstone, TOMBSTONE_COLUMNS, type Tombstone } from './tombstones';
import { escapeJson, escapeText, formatRow } from './tsv';

const BOOKKEEPING = ['home', 'digest', 'version', 'is_deleted'];
/** Lines are joined in pieces, because a string has a largest size. */
const LINES_AT_ONCE = 500;

/** A fact as it is stored beside its key and id. */
export function factJson({ source, time, untimed, context, data }: Fact): string {
  return JSON.stringify({ source, time, untimed, context, data });
}

/** Gathers the rows of one round of assembly, and writes each table once. */
export class Writes {
  private records: Buffer[] = [];
  /** Source tables stand first: derived rows must never be there without their facts. */
  private readonly inserts: { table: string; columns: readonly string[]; lines: string[] }[] = [];
  private readonly tombstones = this.open('tombstones', TOMBSTONE_COLUMNS);
  private readonly resources = this.open('resources', ['id', 'attributes']);
  private readonly texts = this.open('texts', ['key', 'id', 'text']);
  private readonly links = this.open('links', ['key', 'other']);
  private readonly facts = this.open('facts', ['key', 'id', 'fact', 'version', 'is_deleted']);
  private readonly derived = Object.fromEntries(
    Object.entries(DERIVED_TABLES).map(([table, { key, columns }]) => [
      table,
      this.open(table, [...key, ...BOOKKEEPING, ...columns]),
    ]),
  ) as Record<DerivedTable, string[]>;

  /** `version` is higher than that of any row in the store. */
  constructor(private readonly version: number) {}

  private open(table: string, columns: readonly string[]): string[] {
    const lines: string[] = [];
    this.inserts.push({ table, columns, lines });
    return lines;
  }

  addRecords(rows: Buffer): void {
    if (rows.length) this.records.push(rows);
  }

  addResource(id: string, json: string): void {
    this.resources.push(`${id}\t${escapeJson(json)}\n`);
  }

  addText(key: string, ref: string, text: string): void {
    this.texts.push(`${escapeText(key)}\t${ref}\t${escapeText(text)}\n`);
  }

  addLink(key: string, other: string): void {
    this.links.push(formatRow([key, other]), formatRow([other, key]));
  }

  addFact(fact: Fact): void {
    this.facts.push(`${escapeText(fact.key)}\t${fact.id}\t${escapeJson(factJson(fact))}\t${this.version}\t0\n`);
  }

  retractFact({ key, id }: Fact): void {
    this.facts.push(formatRow([key, id, '', this.version, 1]));
  }

  addTombstone(tombstone: Tombstone): void {
    this.tombstones.push(formatTombstone(tombstone));
  }

  addDerived(home: string, row: DerivedRow): void {
    this.derived[row.table].push(`${row.key}\t${formatRow([home, row.digest, this.version, 0, ...row.cells()])}`);
  }

  /** It goes in the same insert as the changes, so no reader sees half of a tree. Nulls become the columns' defaults. */
  retract(home: string, table: DerivedTable, key: string): void {
    const blanks = DERIVED_TABLES[table].columns.map(() => null);
    this.derived[table].push(`${key}\t${formatRow([home, '', this.version, 1, ...blanks])}`);
  }

  /** Takes out all that was added under these keys. */
  dropKeys(keys: readonly string[]): void {
    const cells = new Set(keys.map(escapeText));
    const isKept = (line: string): boolean => !cells.has(line.slice(0, line.indexOf('\t')));
    const records = this.records.flatMap((rows) =>
      rows
        .toString()
        .split(/(?<=\n)/)
        .filter(isKept),
    );
    const resources = new Set(records.map((line) => parseRecord(line).resource));
    this.records = toBuffers(records);
    for (const lines of [this.texts, this.facts]) keepOnly(lines, isKept);
    keepOnly(this.links, (line) =>
      line
        .slice(0, -1)
        .split('\t')
        .every((cell) => !cells.has(cell)),
    );
    keepOnly(this.resources, (line) => resources.has(line.slice(0, line.indexOf('\t'))));
  }

  async commit(db: Database): Promise<void> {
    if (this.records.length) await db.insert('records', RECORD_COLUMNS, Buffer.concat(this.records));
    for (const { table, columns, lines } of this.inserts) {
      if (lines.length) await db.insert(table, columns, Buffer.concat(toBuffers(lines)));
    }
  }
}

function toBuffers(lines: readonly string[]): Buffer[] {
  return chunked(lines, LINES_AT_ONCE).map((some) => Buffer.from(some.join('')));
}

function keepOnly(lines: string[], isKept: (line: string) => boolean): void {
  for (const line of lines.splice(0)) if (isKept(line)) lines.push(line);
}
