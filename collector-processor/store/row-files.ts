import { closeSync, mkdirSync, openSync, readdirSync, rm, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeAll } from './write-all';

/**
 * Hands rows to the embedded engine. It reads rows that come with the statement as SQL first, which doubles the cost,
 * and obeys a comment such as `-- { echo }` in a user's text. It does neither with a file.
 */
export class RowFiles {
  private count = 0;

  constructor(private readonly folder: string) {
    mkdirSync(folder, { recursive: true });
    for (const name of readdirSync(folder)) rmSync(join(folder, name));
  }

  /** Under load each wait is a long turn of the event loop, so only the write itself is waited for. */
  async use(rows: Buffer[], read: (pattern: string) => Promise<void>): Promise<void> {
    const path = join(this.folder, `${this.count++}.tsv`);
    const file = openSync(path, 'w', 0o600);
    try {
      await writeAll(file, rows);
      // The engine takes a pattern, in which these characters have meanings and no escape.
      await read(path.replace(/[{}*:=\\]/g, '?'));
    } finally {
      closeSync(file);
      rm(path, () => {});
    }
  }
}
