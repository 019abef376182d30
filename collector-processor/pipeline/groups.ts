import { readFacts, readLinks, readWritten } from '../store/assembly-reads';
import type { Database } from '../store/database';
import { DERIVED_TABLES, type DerivedTable } from '../store/derived-rows';
import type { Fact } from '../vendors/adapter';

/** About 150 MB. The group that was used last is kept, however large. */
const MAX_CACHED_FACTS = 150_000;
/** A group is idle after this long, or this many records of others. Keeping it would slow every garbage collection. */
const IDLE_MS = 10 * 60_000;
const IDLE_RECORDS = 50_000;

export const TABLES = Object.keys(DERIVED_TABLES) as DerivedTable[];

/** Linked keys, which are assembled together. Mostly one session; the adapter may find several in it, or none. */
export class Group {
  readonly keys = new Set<string>();
  /** Each as its two keys in order, joined by a newline. */
  readonly links = new Set<string>();
  readonly facts = new Map<string, Fact>();
  /** Texts known to be in the store, each as its key and reference. */
  readonly texts = new Set<string>();
  /** The digest of each derived row in the store, by its key. */
  readonly written: Record<DerivedTable, Map<string, string>> = {
    spans: new Map(),
    agents: new Map(),
    turns: new Map(),
  };
  /** Its derived rows may not match its facts. That is so after loading too: a crash may have come between them. */
  stale = true;
  lastUsed = { time: 0, records: 0 };

  /** Any one key serves, because a group loses none but by a purge. */
  get home(): string {
    return this.keys.values().next().value ?? '';
  }

  absorb(other: Group): void {
    for (const key of other.keys) this.keys.add(key);
    for (const link of other.links) this.links.add(link);
    for (const text of other.texts) this.texts.add(text);
    for (const [id, fact] of other.facts) this.facts.set(id, fact);
    for (const table of TABLES) for (const [key, digest] of other.written[table]) this.written[table].set(key, digest);
    this.stale = true;
  }
}

/** The groups in memory. Each is whole: it holds all that the store has under any of its keys. */
export class Groups {
  private readonly byKey = new Map<string, Group>();
  /** Least recently used first. */
  private readonly all = new Set<Group>();
  private now = { time: Date.now(), records: 0 };

  constructor(private readonly db: Database) {}

  /** The group of a key that was loaded. */
  of(key: string): Group {
    const group = this.byKey.get(key)!;
    if (group.lastUsed === this.now) return group;
    this.all.delete(group);
    this.all.add(group);
    group.lastUsed = this.now;
    return group;
  }

  /** Joins two keys' groups. False if that link was known. */
  link(key: string, other: string): boolean {
    let [large, small] = [this.of(key), this.of(other)];
    if (large.keys.size + large.facts.size < small.keys.size + small.facts.size) [large, small] = [small, large];
    if (large !== small) {
      large.absorb(small);
      for (const moved of small.keys) this.byKey.set(moved, large);
      this.all.delete(small);
    }
    const known = large.links.size;
    return large.links.add(key < other ? `${key}\n${other}` : `${other}\n${key}`).size > known;
  }

  /** Makes sure that the groups of these keys are in memory. If it throws, call `clear`. */
  async load(keys: Iterable<string>): Promise<void> {
    const loaded: string[] = [];
    const start = (key: string): void => {
      if (this.byKey.has(key)) return;
      const group = new Group();
      group.keys.add(key);
      this.byKey.set(key, group);
      this.all.add(group);
      loaded.push(key);
    };
    for (const key of keys) start(key);

    for (let done = 0; done < loaded.length;) {
      const frontier = loaded.slice(done);
      done = loaded.length;
      for (const { key, other } of await readLinks(this.db, frontier)) {
        start(other);
        this.link(key, other);
      }
    }
    for (const fact of await readFacts(this.db, loaded)) this.byKey.get(fact.key)!.facts.set(fact.id, fact);

    const seenBefore = loaded.filter((key) => this.byKey.get(key)!.facts.size > 0);
    for (const table of TABLES) {
      for (const { home, key, digest } of await readWritten(this.db, table, seenBefore)) {
        this.byKey.get(home)!.written[table].set(key, digest);
      }
    }
  }

  /** Ends a round of so many records. Drops idle groups, and the least recently used beyond the memory bound. */
  trim(records: number): void {
    const ended = this.now;
    this.now = { time: Date.now(), records: ended.records + records };
    let facts = 0;
    for (const group of this.all) facts += group.facts.size + group.keys.size;
    for (const group of this.all) {
      const { time, records: seen } = group.lastUsed;
      const isIdle = ended.time - time > IDLE_MS || ended.records - seen > IDLE_RECORDS;
      if (!isIdle && (facts <= MAX_CACHED_FACTS || this.all.size === 1)) break;
      facts -= group.facts.size + group.keys.size;
      this.all.delete(group);
      for (const key of group.keys) this.byKey.delete(key);
    }
  }

  clear(): void {
    this.byKey.clear();
    this.all.clear();
  }
}
