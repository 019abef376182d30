// Brings one group's derived rows in line with its facts.
import type { Gap } from '../../schema/turn';
import { assemble, type AssembledTurn } from '../assemble/assemble';
import { MAX_SESSION_FACTS } from '../record/limits';
import { derivedRows, type DerivedTable } from '../store/derived-rows';
import { tombstone, type Tombstones } from '../store/tombstones';
import type { Writes } from '../store/writes';
import { adapterOfKey } from '../vendors/registry';
import { TABLES, type Group } from './groups';

const TOO_LARGE: Gap = {
  message: `This session has more than ${MAX_SESSION_FACTS.toLocaleString('en')} records that count. Later ones are stored, but are not in its trees.`,
  affectsSums: true,
};

/** A purged session can come back under new keys, as by an import. Those keys are then purged too. */
function withoutPurged(turns: AssembledTurn[], group: Group, tombstones: Tombstones, writes: Writes): AssembledTurn[] {
  const sessions = new Set(turns.filter(({ turn }) => tombstones.coversTurn(turn)).map(({ turn }) => turn.sessionId));
  if (!sessions.size) return turns;
  const kept = turns.filter(({ turn }) => !sessions.has(turn.sessionId));
  const needed = new Set(kept.flatMap((turn) => turn.keys));
  // Where the group has another session, only what is known to be the purged one's may go.
  const theirs = kept.length ? turns.flatMap((turn) => turn.keys) : [...group.keys];
  const doomed = theirs.filter((key) => !needed.has(key));
  for (const each of [
    ...doomed.map((key) => tombstone('key', key)),
    ...[...sessions].map((id) => tombstone('session', id)),
  ]) {
    if (tombstones.add(each)) writes.addTombstone(each);
  }
  for (const key of doomed) group.keys.delete(key);
  // The rows that stay are written again, since they may name a purged key as their home.
  for (const table of TABLES) for (const key of group.written[table].keys()) group.written[table].set(key, '');
  return kept;
}

/** Writes the rows that differ from the store's and retracts those that are gone. */
export function writeDifferences(group: Group, tombstones: Tombstones, writes: Writes): void {
  const adapter = adapterOfKey(group.home);
  const assembled = adapter
    ? assemble(adapter, group.facts.values(), group.facts.size < MAX_SESSION_FACTS ? [] : [TOO_LARGE])
    : [];
  const rows = withoutPurged(assembled, group, tombstones, writes).flatMap(derivedRows);
  const { home, written } = group;
  const current: Record<DerivedTable, Map<string, string>> = { spans: new Map(), agents: new Map(), turns: new Map() };

  for (const row of rows) {
    current[row.table].set(row.key, row.digest);
    if (written[row.table].get(row.key) !== row.digest) writes.addDerived(home, row);
  }
  for (const table of TABLES) {
    for (const key of written[table].keys()) if (!current[table].has(key)) writes.retract(home, table, key);
    written[table] = current[table];
  }
}
