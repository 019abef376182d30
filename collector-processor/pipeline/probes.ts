import { LRUCache } from 'lru-cache';
import type { TreeSpan, Turn } from '../../schema/turn';
import { assemble } from '../assemble/assemble';
import { groupBy } from '../record/collections';
import type { TextRef } from '../record/text';
import { unpackFact } from '../store/fact-rows';
import { adapterOfKey } from '../vendors/registry';
import type { Batch } from './batch';

export interface ProbeReply {
  turns: { turn: Turn<TextRef>; spans: TreeSpan<TextRef>[] }[];
}

/** The made-up turns of `turntree doctor`. They are assembled like any other and never stored, so they are in no figure. */
export class Probes {
  private readonly replies = new LRUCache<string, ProbeReply>({ max: 32, ttl: 5 * 60_000 });

  /** False if the batch is no probe. */
  take({ probe, changes }: Batch): boolean {
    if (probe === undefined) return false;
    const facts = [...changes].flatMap(([key, change]) => change.facts.map((fact) => unpackFact(key, fact)));
    const turns = [...groupBy(facts, (fact) => adapterOfKey(fact.key))].flatMap(([adapter, own]) =>
      adapter ? assemble(adapter, own) : [],
    );
    this.replies.set(probe, { turns: turns.map(({ turn, rows }) => ({ turn, spans: rows.map((row) => row.span) })) });
    return true;
  }

  get(id: string): ProbeReply | undefined {
    return this.replies.get(id);
  }
}
