// Claims to be the collector that assembles. They are timed by the server's clock alone.
import { select, type Database } from './database';
import { formatRow } from './tsv';

export interface Claim {
  holder: string;
  /** What its holder wants the other collectors to know. */
  report: string;
}

/** It replaces the holder's earlier claim, so 0 seconds gives that up. */
export function writeClaim(db: Database, { holder, report }: Claim, seconds: number): Promise<void> {
  return db.insert('leases', ['holder', 'seconds', 'report'], Buffer.from(formatRow([holder, seconds, report])));
}

export function liveClaims(db: Database): Promise<Claim[]> {
  const sql = 'SELECT holder, report FROM leases FINAL WHERE seconds > 0 AND addSeconds(written, seconds) > now64(6)';
  return select(db, sql, {}, { lane: 'write', seconds: 5 });
}
