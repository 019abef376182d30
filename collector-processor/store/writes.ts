import type { Fact } from '../vendors/adapter';
import type { Database } from './database';
import { DERIVED_TABLES, type DerivedRow, type DerivedTable } from './derived-rows';
import { RECORD_COLUMNS } from './record-rows';
import { escapeJson, escapeText, formatRow } from './tsv';

const BOOKKEEPING = ['home', 'digest', 'version', 'is_deleted'];

/** Gathers the rows of one round of assembly, and writes each table once. */
export class Writes {
  private readonly records: Buffer[] = [];
  /** Source tables stand first: derived rows must never be there without their facts. */
  private readonly inserts: { table: string; columns: readonly string[]; lines: string[] }[] = [];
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
    this.records.push(rows);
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

  addFact({ key, id, source, time, untimed, context, data }: Fact): void {
    const json = JSON.stringify({ source, time, untimed, context, data });
    this.facts.push(`${escapeText(key)}\t${id}\t${escapeJson(json)}\t${this.version}\t0\n`);
  }

  addDerived(home: string, row: DerivedRow): void {
    this.derived[row.table].push(`${row.key}\t${formatRow([home, row.digest, this.version, 0, ...row.cells()])}`);
  }

  /** It goes in the same insert as the changes, so no reader sees half of a tree. Nulls become the columns' defaults. */
  retract(home: string, table: DerivedTable, key: string): void {
    const blanks = DERIVED_TABLES[table].columns.map(() => null);
    this.derived[table].push(`${key}\t${formatRow([home, '', this.version, 1, ...blanks])}`);
  }

  async commit(db: Database): Promise<void> {
    if (this.records.length) await db.insert('records', RECORD_COLUMNS, Buffer.concat(this.records));
    for (const { table, columns, lines } of this.inserts) {
      if (lines.length) await db.insert(table, columns, Buffer.from(lines.join('')));
    }
  }
}
