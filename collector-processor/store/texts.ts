import { LRUCache } from 'lru-cache';
import { EXCERPT_LENGTH } from '../../schema/api';
import { chunked, sortedUnique } from '../record/collections';
import { cutText, type TextRef } from '../record/text';
import { MAX_LIST_PARAM, select, type Database } from './database';

const CACHED_CHARACTERS = 24 << 20;

/** Reads texts by reference. A text that retention has dropped is left out of the result. */
export class Texts {
  /** A reference names its content, so an entry is never wrong. The time limit makes deletions elsewhere take hold. */
  private readonly cache = new LRUCache<TextRef, string>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: (text) => text.length + 64,
    ttl: 5 * 60_000,
  });

  constructor(private readonly db: Database) {}

  /** The first `EXCERPT_LENGTH` characters of each. `keys` are those that the texts are stored under. */
  async excerpts(keys: readonly string[], refs: Iterable<TextRef>): Promise<Map<TextRef, string>> {
    const found = new Map<TextRef, string>();
    const missing: TextRef[] = [];
    for (const ref of refs) {
      const text = this.cache.get(ref);
      if (text === undefined) missing.push(ref);
      else found.set(ref, text);
    }
    for (const [ref, text] of await this.read(keys, missing, `substringUTF8(text, 1, ${EXCERPT_LENGTH})`)) {
      const excerpt = cutText(text, EXCERPT_LENGTH);
      this.cache.set(ref, excerpt);
      found.set(ref, excerpt);
    }
    return found;
  }

  whole(keys: readonly string[], refs: readonly TextRef[]): Promise<Map<TextRef, string>> {
    return this.read(keys, refs, 'text');
  }

  forget(): void {
    this.cache.clear();
  }

  private async read(keys: readonly string[], refs: readonly TextRef[], column: string): Promise<Map<TextRef, string>> {
    const sql = `SELECT id, ${column} AS part FROM texts WHERE key IN {keys:Array(String)} AND id IN {ids:Array(String)}`;
    const texts = new Map<TextRef, string>();
    // References are short, and only a server limits a parameter's size.
    const atOnce = (this.db.kind === 'server' ? 4 : 40) * MAX_LIST_PARAM;
    for (const ids of chunked(sortedUnique(refs), atOnce)) {
      for (const someKeys of chunked(sortedUnique(keys), MAX_LIST_PARAM)) {
        for (const { id, part } of await select<{ id: TextRef; part: string }>(this.db, sql, { keys: someKeys, ids }))
          texts.set(id, part);
      }
    }
    return texts;
  }
}
