import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { digest } from '../../record/text';
import { clientPath, readText } from '../files';

/** The digests of the files and entries that one store has acknowledged. Losing it costs only time. */
export class Ledger {
  private readonly path: string;
  private readonly known: Set<string>;

  constructor(storeId: string, forget: boolean) {
    this.path = clientPath('imported', Buffer.from(digest(storeId)).toString('hex'));
    this.known = new Set(forget ? [] : readText(this.path)?.split('\n'));
  }

  has(mark: string): boolean {
    return this.known.has(mark);
  }

  /** The marks of this run are written and not held, so a first import takes the same memory at any size. */
  record(marks: readonly string[]): void {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    appendFileSync(this.path, `\n${marks.join('\n')}`, { mode: 0o600 });
  }
}
