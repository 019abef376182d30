import type { VendorInfo } from '../../schema/api';
import type { TelemetryRecord } from '../record/record';
import type { Adapter } from './adapter';
import { claudeCode } from './claude-code/adapter';
import { codex } from './codex/adapter';
import { cursor } from './cursor/adapter';
import { geminiCli } from './gemini-cli/adapter';
import { genai } from './genai/adapter';
import { opencode } from './opencode/adapter';
import { windsurf } from './windsurf/adapter';

/** In the order in which they are offered a record. Cursor calls Claude Code's hooks too, and GenAI takes what is left. */
export const ADAPTERS: readonly Adapter[] = [cursor, claudeCode, codex, geminiCli, opencode, windsurf, genai];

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
