import { groupBy } from '../record/collections';
import type { Fact } from '../vendors/adapter';
import type { Database } from './database';
import { DERIVED_TABLES, type DerivedRow, type DerivedTable } from './derived-rows';
import type { PackedFact } from './fact-rows';
import { Lines } from './lines';
import { parseRecord, RECORD_COLUMNS } from './record-rows';
import { formatTombstone, TOMBSTONE_COLUMNS, type Tombstone } from './tombstones';
import { escapeJson, escapeText, formatCells, formatRow } from './tsv';

const BOOKKEEPING = ['home', 'digest', 'version', 'is_deleted'];

/** Gathers the rows of one round of assembly, and writes each table once. */
export class Writes {
  /** In the order of writing. */
  private readonly inserts: { table: string; columns: readonly string[]; lines: Lines }[] = [];
  private readonly records = this.open('records', RECORD_COLUMNS);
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
  ) as Record<DerivedTable, Lines>;

  /** `version` is higher than that of any row in the store. */
  constructor(private readonly version: number) {}

  private open(table: string, columns: readonly string[]): Lines {
    const lines = new Lines();
    this.inserts.push({ table, columns, lines });
    return lines;
  }

  addRecords(rows: Buffer): void {
    this.records.addBytes(rows);
  }

  addResource(id: string, json: string): void {
    this.resources.add(`${id}\t${escapeJson(json)}\n`);
  }

  addText(key: string, ref: string, text: string): void {
    this.texts.add(`${escapeText(key)}\t${ref}\t${escapeText(text)}\n`);
  }

  addLink(key: string, other: string): void {
    this.links.add(formatRow([key, other]) + formatRow([other, key]));
  }

  addFact(key: string, { id, json }: PackedFact): void {
    this.facts.add(`${escapeText(key)}\t${id}\t${escapeJson(json)}\t${this.version}\t0\n`);
  }

  retractFact({ key, id }: Fact): void {
    this.facts.add(formatRow([key, id, '', this.version, 1]));
  }

  addTombstone(tombstone: Tombstone): void {
    this.tombstones.add(formatTombstone(tombstone));
  }

  addDerived(home: string, row: DerivedRow): void {
    this.derived[row.table].add(`${row.key}${formatCells([home, row.digest, this.version, 0])}${row.cells()}\n`);
  }

  /** It goes in the same insert as the changes, so no reader sees half of a tree. Nulls become the columns' defaults. */
  retract(home: string, table: DerivedTable, key: string): void {
    const blanks = DERIVED_TABLES[table].columns.map(() => null);
    this.derived[table].add(`${key}\t${formatRow([home, '', this.version, 1, ...blanks])}`);
  }

  /** Takes out all that was added under these keys. */
  dropKeys(keys: readonly string[]): void {
    const cells = new Set(keys.map(escapeText));
    const isKept = (line: string): boolean => !cells.has(line.slice(0, line.indexOf('\t')));
    const resources = new Set(this.records.keepOnly(isKept).map((line) => parseRecord(line).resource));
    this.texts.keepOnly(isKept);
    this.facts.keepOnly(isKept);
    this.links.keepOnly((line) => line.split('\t').every((cell) => !cells.has(cell)));
    this.resources.keepOnly((line) => resources.has(line.slice(0, line.indexOf('\t'))));
  }

  /** Derived rows must never be there without their facts, nor a turn without its spans. */
  async commit(db: Database): Promise<void> {
    const stageOf = (table: string): number => (table === 'turns' ? 2 : Number(table in DERIVED_TABLES));
    for (const stage of groupBy(this.inserts, ({ table }) => stageOf(table)).values()) {
      const inserts = stage.map(async ({ table, columns, lines }) => {
        const rows = lines.buffers();
        if (rows.length) await db.insert(table, columns, rows);
      });
      // None may still be under way when a failed round is tried again.
      await Promise.allSettled(inserts);
      await Promise.all(inserts);
    }
  }
}
