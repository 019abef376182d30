import { hash } from 'node:crypto';
import type { Turn } from '../../schema/turn';
import { sessionPrefix } from '../assemble/ids';
import { select, type Database } from './database';
import { formatRow } from './tsv';

export interface Tombstone {
  kind: 'session' | 'user' | 'key';
  hash: string;
  /** A user's turns that start later are kept. */
  at: number;
}

export const TOMBSTONE_COLUMNS = ['kind', 'hash', 'at'];

const hashOf = (value: string): string => hash('sha256', value, 'hex').slice(0, 32);

/** The same hash in SQL. */
export function hashInSql(column: string): string {
  return `lower(hex(substring(SHA256(${column}), 1, 16)))`;
}

export function tombstone(kind: Tombstone['kind'], value: string): Tombstone {
  return {
    kind,
    hash: kind === 'session' ? sessionPrefix(value) : hashOf(value),
    at: kind === 'user' ? Date.now() : 0,
  };
}

export function formatTombstone({ kind, hash, at }: Tombstone): string {
  return formatRow([kind, hash, at]);
}

/** What was purged. */
export class Tombstones {
  private readonly latest = {
    session: new Map<string, number>(),
    user: new Map<string, number>(),
    key: new Map<string, number>(),
  };

  static async read(db: Database): Promise<Tombstones> {
    const tombstones = new Tombstones();
    for (const row of await select<Tombstone>(
      db,
      'SELECT kind, hash, at FROM tombstones ORDER BY at',
      {},
      { lane: 'write' },
    ))
      tombstones.add(row);
    return tombstones;
  }

  /** False if it was known. */
  add({ kind, hash, at }: Tombstone): boolean {
    const known = this.latest[kind].has(hash);
    this.latest[kind].set(hash, at);
    return !known;
  }

  coversKey(key: string): boolean {
    return this.latest.key.size > 0 && this.latest.key.has(hashOf(key));
  }

  coversTurn({ id, user, start }: Turn<unknown>): boolean {
    const { session, user: users } = this.latest;
    return (
      session.has(id.slice(0, 12)) ||
      (user !== null && users.size > 0 && start <= (users.get(hashOf(user)) ?? -Infinity))
    );
  }
}
