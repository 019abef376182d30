import { LRUCache } from 'lru-cache';
import type { Context } from '../../../schema/turn';
import { MAX_BODY_BYTES, MAX_NESTING, nestsDeeperThan } from '../../record/limits';
import { Redactor } from '../../redact/redactor';
import { sanitise } from '../../redact/sanitise';
import type { HistoryEntry } from '../../vendors/history';
import { contextOfFolder, type Connection } from '../connection';

/** A character takes up to three bytes. */
const MAX_LINE_LENGTH = MAX_BODY_BYTES / 4;

/** Turns entries into the lines that leave the machine: masked, and with texts only if the capture rule allows. */
export class LineWriter {
  private readonly contexts = new LRUCache<string, Partial<Context>>({
    max: 1000,
    // The branch that is checked out today says nothing of a past session.
    memoMethod: (folder) => ({ ...contextOfFolder(this.connection, folder), branch: undefined }),
  });

  private readonly redactor = new Redactor();

  constructor(private readonly connection: Connection) {}

  line({ time, facts, content, folder }: HistoryEntry, reportDamage: (message: string) => void): string {
    const bare = { time, facts, turntree: this.contexts.memo(folder ?? '') };
    if (content && this.connection.capture === 'full') {
      const line = nestsDeeperThan(content, MAX_NESTING - 2)
        ? undefined
        : sanitise({ ...bare, content }, this.redactor).json;
      if (line && line.length <= MAX_LINE_LENGTH) return line;
      reportDamage('a step is too large or too deeply nested, and is counted without its text');
    }
    return sanitise(bare, this.redactor).json;
  }
}
