import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { JsonObject } from '../../schema/json';

/**
 * One line of `POST /v1/history/{vendor}`. The vendor's adapter gets it as a record of source `history`,
 * with `facts` as the attributes and `content` as the body.
 */
export interface HistoryEntry {
  /** Unix milliseconds. */
  time: number;
  /** Ids, names and counts. Never a prompt, a reply, or a tool's arguments or output. */
  facts: JsonObject;
  /** The texts. With `--capture minimal` they are not sent. */
  content?: JsonObject;
  /** The folder that the agent worked in. It is not sent: the repository that it lies in is. */
  folder?: string;
}

/** Finds and reads a vendor's past sessions for `turntree import`. The same files must give the same entries. */
export interface HistoryReader {
  vendor: string;
  files(home: string, env: NodeJS.ProcessEnv): Promise<string[]>;
  /** Streams one file's entries, in batches of any size. A damaged line is reported and skipped. */
  read(path: string, reportDamage: (message: string) => void): AsyncIterable<HistoryEntry[]>;
}

/** The files below a folder whose names match, in order. A folder that is not there has none. */
export async function filesUnder(folder: string, name: RegExp): Promise<string[]> {
  try {
    const found = await readdir(folder, { recursive: true, withFileTypes: true });
    return found
      .filter((file) => !file.isDirectory() && name.test(file.name))
      .map((file) => join(file.parentPath, file.name))
      .sort();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw error;
  }
}
