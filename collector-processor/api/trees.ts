import { LRUCache } from 'lru-cache';
import { inTreeOrder } from '../../schema/tree';
import { statusOf, type Status } from '../../schema/turn';
import type { Database } from '../store/database';
import { textRefsIn } from '../store/derived-rows';
import type { Texts } from '../store/texts';
import { readChangedSpans, readSpans, type StoredSpan, type StoredTurn } from '../store/turn-reads';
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

  /** A JSON list in tree order. `stored` was read first, so its version is never ahead of the spans. */
  async json({ turn, keys, version }: StoredTurn): Promise<string> {
    const openStatus = statusOf('open', turn.end, Date.now());
    const kept = this.cache.get(turn.id);
    const known = kept && kept.version <= version && kept.openStatus === openStatus ? kept : undefined;
    const rows = !known
      ? await readSpans(this.db, turn.id)
      : known.version < version
        ? await readChangedSpans(this.db, turn.id, known.version)
        : [];

    const tree: Tree = { version, openStatus, agents: new Map(known?.agents), spans: new Map(known?.spans) };
    const changed: StoredSpan[] = [];
    for (const row of rows) {
      if (typeof row === 'string') tree.spans.delete(row);
      else changed.push(row);
      if (typeof row !== 'string' && row.kind === 'agent') tree.agents.set(row.id, { role: row.role, name: row.name });
    }
    for (const span of presentSpans(changed, turn, tree.agents, await this.texts.excerpts(keys, textRefsIn(changed)))) {
      const { id, parentId, start } = span;
      tree.spans.set(id, { id, parentId, start, json: JSON.stringify(span) });
    }
    this.cache.set(turn.id, tree);
    return `[${inTreeOrder(tree.spans.values())
      .map(({ json }) => json)
      .join()}]`;
  }

  forget(): void {
    this.cache.clear();
  }
}
