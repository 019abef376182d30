import { EventEmitter } from 'node:events';
import { setImmediate as breathe } from 'node:timers/promises';
import { MAX_SESSION_FACTS } from '../record/limits';
import { readHighestVersion } from '../store/assembly-reads';
import type { Database } from '../store/database';
import { packFact, unpackFact } from '../store/fact-rows';
import { Tombstones } from '../store/tombstones';
import { Writes } from '../store/writes';
import { messageOf } from '../user-error';
import type { Batch } from './batch';
import { writeDifferences } from './differences';
import { Groups, type Group } from './groups';

/** Requests are answered between groups, at least this often. */
const BREATHE_MS = 100;
const MAX_FAILURES_KEPT = 100;
const MAX_KNOWN_RESOURCES = 100_000;

/** Stores batches and all that follows from them. Storing a batch twice changes nothing. */
export class Assembler extends EventEmitter<{ stored: [readonly Batch[]]; purged: [] }> {
  /** Why a group could not be assembled, by one of its keys. */
  readonly failures = new Map<string, string>();
  private readonly groups: Groups;
  private readonly knownResources = new Set<string>();
  private tombstones?: Tombstones;
  private version?: number;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly db: Database) {
    super();
    this.groups = new Groups(db);
  }

  store(batches: readonly Batch[]): Promise<void> {
    return this.inTurn(() => this.storeNow(batches));
  }

  /** Runs a task that changes the store behind the assembler's back. Nothing is stored meanwhile. */
  aside(task: () => Promise<void>): Promise<void> {
    return this.inTurn(() => task().finally(() => this.forget()));
  }

  /** Call it when the store may differ from what is in memory. */
  forget(): void {
    this.groups.clear();
    this.knownResources.clear();
    this.tombstones = this.version = undefined;
  }

  private inTurn(task: () => Promise<void>): Promise<void> {
    const done = this.turn.then(task);
    this.turn = done.catch(() => {});
    return done;
  }

  private async storeNow(batches: readonly Batch[]): Promise<void> {
    let purged: string[];
    try {
      const tombstones = (this.tombstones ??= await Tombstones.read(this.db));
      this.version = Math.max((this.version ?? (await readHighestVersion(this.db))) + 1, Date.now() * 1000);
      const writes = new Writes(this.version);
      const keys = [...new Set(batches.flatMap(keysIn))];
      await this.groups.load(keys);
      for (const batch of batches) this.absorb(batch, tombstones, writes);
      await this.reassemble(new Set(keys.map((key) => this.groups.of(key))), tombstones, writes);
      purged = [...keys, ...batches.flatMap((batch) => [...batch.keys])].filter((key) => tombstones.coversKey(key));
      if (purged.length) writes.dropKeys(purged);
      await writes.commit(this.db);
    } catch (error) {
      this.forget();
      throw error;
    }
    this.groups.trim(batches.reduce((sum, batch) => sum + batch.count, 0));
    this.emit('stored', batches);
    if (!purged.length) return;
    this.forget();
    this.emit('purged');
  }

  private absorb({ rows, resources, changes }: Batch, tombstones: Tombstones, writes: Writes): void {
    writes.addRecords(rows);
    if (this.knownResources.size > MAX_KNOWN_RESOURCES) this.knownResources.clear();
    for (const [id, json] of resources) if (isNew(this.knownResources, id)) writes.addResource(id, json);

    for (const [key, { facts, links, texts, reread }] of changes) {
      if (tombstones.coversKey(key)) continue;
      for (const other of links)
        if (!tombstones.coversKey(other) && this.groups.link(key, other)) writes.addLink(key, other);
      const group = this.groups.of(key);
      for (const [ref, text] of texts) if (isNew(group.texts, key + ref)) writes.addText(key, ref, text);
      for (const fact of facts) {
        const known = group.facts.get(fact.id);
        if (
          known
            ? !reread || (known.key === key && packFact(known).json === fact.json)
            : group.facts.size >= MAX_SESSION_FACTS
        )
          continue;
        if (known && known.key !== key) writes.retractFact(known);
        group.facts.set(fact.id, unpackFact(key, fact));
        group.stale = true;
        writes.addFact(key, fact);
      }
      for (const id of reread ?? []) {
        const disproved = group.facts.get(id);
        if (disproved?.key !== key) continue;
        group.facts.delete(id);
        group.stale = true;
        writes.retractFact(disproved);
      }
    }
  }

  private async reassemble(groups: Iterable<Group>, tombstones: Tombstones, writes: Writes): Promise<void> {
    let lastBreath = performance.now();
    for (const group of groups) {
      if (!group.stale) continue;
      group.stale = false;
      try {
        writeDifferences(group, tombstones, writes);
        for (const key of this.failures.keys()) if (group.keys.has(key)) this.failures.delete(key);
      } catch (error) {
        // Its facts are stored and its old rows stay. No other session waits for it.
        if (this.failures.size < MAX_FAILURES_KEPT) this.failures.set(group.home, messageOf(error));
      }
      if (performance.now() - lastBreath < BREATHE_MS) continue;
      await breathe();
      lastBreath = performance.now();
    }
  }
}

function keysIn({ changes }: Batch): string[] {
  return [...changes].flatMap(([key, { links }]) => [key, ...links]);
}

function isNew(known: Set<string>, item: string): boolean {
  const size = known.size;
  return known.add(item).size > size;
}
