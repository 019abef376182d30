import { EventEmitter } from 'node:events';
import { setImmediate as breathe } from 'node:timers/promises';
import { assemble, type AssembledTurn } from '../assemble/assemble';
import { readHighestVersion } from '../store/assembly-reads';
import type { Database } from '../store/database';
import { derivedRows, type DerivedTable } from '../store/derived-rows';
import { Writes } from '../store/writes';
import { messageOf } from '../user-error';
import { adapterOfKey } from '../vendors/registry';
import type { Batch } from './batch';
import { Groups, TABLES, type Group } from './groups';

/** Requests are answered between groups, at least this often. */
const BREATHE_MS = 20;
const MAX_FAILURES_KEPT = 100;

export interface Round {
  batches: readonly Batch[];
  /** The turns whose rows changed. */
  turns: AssembledTurn[];
}

/** Stores batches and all that follows from them. Storing a batch twice changes nothing. One call at a time. */
export class Assembler extends EventEmitter<{ stored: [Round] }> {
  /** Why a group could not be assembled, by one of its keys. */
  readonly failures = new Map<string, string>();
  private readonly groups: Groups;
  private readonly knownResources = new Set<string>();
  private version?: number;

  constructor(private readonly db: Database) {
    super();
    this.groups = new Groups(db);
  }

  async store(batches: readonly Batch[]): Promise<void> {
    let turns: AssembledTurn[];
    try {
      this.version = Math.max((this.version ?? (await readHighestVersion(this.db))) + 1, Date.now() * 1000);
      const writes = new Writes(this.version);
      const keys = new Set(batches.flatMap(keysIn));
      await this.groups.load(keys);
      for (const batch of batches) this.absorb(batch, writes);
      turns = await this.reassemble(new Set([...keys].map((key) => this.groups.of(key))), writes);
      await writes.commit(this.db);
    } catch (error) {
      this.forget();
      throw error;
    }
    this.groups.trim();
    this.emit('stored', { batches, turns });
  }

  /** Call it when the store may differ from what is in memory. */
  forget(): void {
    this.groups.clear();
    this.knownResources.clear();
  }

  private absorb({ rows, resources, changes }: Batch, writes: Writes): void {
    writes.addRecords(rows);
    if (this.knownResources.size > 100_000) this.knownResources.clear();
    for (const [id, json] of resources) if (isNew(this.knownResources, id)) writes.addResource(id, json);

    for (const [key, { facts, links, texts }] of changes) {
      for (const other of links) if (this.groups.link(key, other)) writes.addLink(key, other);
      const group = this.groups.of(key);
      for (const [ref, text] of texts) if (isNew(group.texts, key + ref)) writes.addText(key, ref, text);
      for (const fact of facts) {
        if (group.facts.has(fact.id)) continue;
        group.facts.set(fact.id, fact);
        group.stale = true;
        writes.addFact(fact);
      }
    }
  }

  private async reassemble(groups: Iterable<Group>, writes: Writes): Promise<AssembledTurn[]> {
    const changed: AssembledTurn[][] = [];
    let lastBreath = performance.now();
    for (const group of groups) {
      if (!group.stale) continue;
      group.stale = false;
      try {
        changed.push(writeDifferences(group, writes));
        this.failures.delete(group.home);
      } catch (error) {
        // Its facts are stored and its old rows stay. No other session waits for it.
        if (this.failures.size < MAX_FAILURES_KEPT) this.failures.set(group.home, messageOf(error));
      }
      if (performance.now() - lastBreath < BREATHE_MS) continue;
      await breathe();
      lastBreath = performance.now();
    }
    return changed.flat();
  }
}

function keysIn({ changes }: Batch): string[] {
  return [...changes].flatMap(([key, { links }]) => [key, ...links]);
}

function isNew(known: Set<string>, item: string): boolean {
  const size = known.size;
  return known.add(item).size > size;
}

/** Writes the rows that differ from the store's and retracts those that are gone. Returns the turns that changed. */
function writeDifferences(group: Group, writes: Writes): AssembledTurn[] {
  const { home, written } = group;
  const adapter = adapterOfKey(home);
  const turns = (adapter ? assemble(adapter, group.facts.values()) : []).map((turn) => ({
    turn,
    rows: derivedRows(turn),
  }));
  const current: Record<DerivedTable, Map<string, string>> = { spans: new Map(), agents: new Map(), turns: new Map() };
  const changed = new Set<AssembledTurn>();

  for (const { turn, rows } of turns) {
    for (const row of rows) {
      current[row.table].set(row.key, row.digest);
      if (written[row.table].get(row.key) === row.digest) continue;
      writes.addDerived(home, row);
      changed.add(turn);
    }
  }
  for (const table of TABLES) {
    for (const key of written[table].keys()) if (!current[table].has(key)) writes.retract(home, table, key);
    written[table] = current[table];
  }
  return [...changed];
}
