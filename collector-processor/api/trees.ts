import { LRUCache } from 'lru-cache';
import { inTreeOrder } from '../../schema/tree';
import { statusOf, type Status } from '../../schema/turn';
import type { Database } from '../store/database';
import { textRefsIn } from '../store/derived-rows';
import type { Texts } from '../store/texts';
import { readSpanChanges, readTurn, type StoredSpan, type TurnInSession } from '../store/turn-reads';
import { presentSpans, type AgentNames } from './present';

const CACHED_CHARACTERS = 24 << 20;
/** Makes deletions by another collector take hold. */
const KEPT_MS = 60_000;

interface Tree {
  version: number;
  /** The status of a span that is open, which the clock decides. */
  openStatus: Status;
  agents: AgentNames;
  spans: Map<string, Pick<StoredSpan, 'id' | 'parentId' | 'start'> & { json: string }>;
}

/** The spans of turns as the API gives them. Opening a turn again reads only the spans that have changed since. */
export class Trees {
  private readonly cache = new LRUCache<string, Tree>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: ({ spans }) => [...spans.values()].reduce((size, { json }) => size + json.length + 200, 1),
    ttl: KEPT_MS,
    noUpdateTTL: true,
  });

  constructor(
    private readonly db: Database,
    private readonly texts: Texts,
  ) {}

  /** A turn, and its spans as a JSON list in tree order. */
  async open(id: string): Promise<{ stored: TurnInSession; spans: string } | undefined> {
    const atFirst = this.cache.get(id);
    const [stored, early] = await Promise.all([
      readTurn(this.db, id),
      readSpanChanges(this.db, id, atFirst?.version ?? 0),
    ]);
    if (!stored) return undefined;
    const { turn, keys, version } = stored;
    const openStatus = statusOf('open', turn.end, Date.now());
    const kept = this.cache.get(turn.id);
    const known = kept?.openStatus === openStatus ? kept : undefined;
    // Spans that were read before the turn may lack some of its version, and polling would then miss those.
    const isEarlyEnough = turn.id === id && known === atFirst && early.version >= version;
    const { changed, removed } = isEarlyEnough ? early : await readSpanChanges(this.db, turn.id, known?.version ?? 0);

    const [agents, spans] = [new Map(known?.agents), new Map(known?.spans)];
    for (const gone of removed) spans.delete(gone);
    for (const span of changed) if (span.kind === 'agent') agents.set(span.id, { role: span.role, name: span.name });
    for (const span of presentSpans(changed, turn, agents, await this.texts.excerpts(keys, textRefsIn(changed)))) {
      spans.set(span.id, { id: span.id, parentId: span.parentId, start: span.start, json: JSON.stringify(span) });
    }
    this.cache.set(turn.id, { version, openStatus, agents, spans });
    return {
      stored,
      spans: `[${inTreeOrder(spans.values())
        .map(({ json }) => json)
        .join()}]`,
    };
  }

  forget(): void {
    this.cache.clear();
  }
}
