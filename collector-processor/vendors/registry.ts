import type { VendorInfo } from '../../schema/api';
import type { TelemetryRecord } from '../record/record';
import type { Adapter } from './adapter';
import { claudeCode } from './claude-code/adapter';

/** In the order in which they are offered a record. */
export const ADAPTERS: readonly Adapter[] = [claudeCode];

export function adapterFor(record: TelemetryRecord): Adapter | undefined {
  return ADAPTERS.find((adapter) => adapter.owns(record));
}

export function adapterById(id: string): Adapter | undefined {
  return ADAPTERS.find((adapter) => adapter.id === id);
}

/** Stored keys start with their adapter's id. */
export function adapterOfKey(key: string): Adapter | undefined {
  return adapterById(key.slice(0, key.indexOf(':')));
}

export function infoOf({ id, label, notExported, reportedTotals }: Adapter): VendorInfo {
  return { id, label, notExported, reportedTotals };
}
