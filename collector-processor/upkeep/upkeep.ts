import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Assembler } from '../pipeline/assembler';
import { Refusal } from '../receive/refusal';
import type { Database } from '../store/database';

/** Ages in milliseconds. Without them nothing expires. */
export interface Retention {
  retention?: number;
  textRetention?: number;
}

export interface UpkeepParts {
  db: Database;
  /** Absent on a collector that only receives, or that is waiting to become the assembler. */
  assembler(): Assembler | undefined;
  /** Resolves when all that was acknowledged so far is in the store. */
  settled(): Promise<void>;
  /** Called after rows were deleted or rebuilt, so that caches can be dropped. */
  changed(): void;
}

export interface Upkeep {
  handle(request: IncomingMessage, response: ServerResponse, url: URL): Promise<void>;
  stop(): Promise<void>;
}

export function startUpkeep(parts: UpkeepParts, retention: Retention): Upkeep {
  void [parts, retention];
  return { handle: () => Promise.reject(new Refusal(404, 'There is no such task.')), stop: async () => {} };
}
