import type { StatusReply } from '../../schema/api';
import type { Database } from '../store/database';
import { Assembler } from './assembler';
import type { Batch } from './batch';

export type Backlog = Pick<StatusReply, 'pending' | 'storeError' | 'failedSessions'>;

/** What a collector's journal drains into. */
export interface Destination {
  /** Whether other collectors read it too. */
  readonly isShared: boolean;
  store(batches: Batch[]): Promise<void>;
  /** Absent while another collector assembles. */
  assembler(): Assembler | undefined;
  /** What has left the journal and does not show yet. */
  backlog(): Promise<Backlog>;
  /** Resolves when all that had left the journal before the call shows. */
  settled(): Promise<void>;
  stop(): Promise<void>;
}

export function failedSessionsOf(assembler?: Assembler): Backlog['failedSessions'] {
  return [...(assembler?.failures ?? [])].map(([key, error]) => ({ key, error }));
}

/** The embedded store has one collector, which assembles straight from its journal. */
export function embeddedDestination(db: Database, onStored: (batches: readonly Batch[]) => void): Destination {
  const assembler = new Assembler(db).on('stored', onStored);
  return {
    isShared: false,
    store: (batches) => assembler.store(batches),
    assembler: () => assembler,
    backlog: async () => ({ pending: 0, storeError: null, failedSessions: failedSessionsOf(assembler) }),
    settled: async () => {},
    stop: async () => {},
  };
}
