import type { JsonObject } from '../../schema/json';
import { parseRecord } from '../store/record-rows';
import { escapeJson, unescapeText } from '../store/tsv';
import { BatchBuilder, type Batch, type Resource } from './batch';

/** Batches as text: a line for each resource, which starts with a tab, and then their records. */
export function serialiseBatches(batches: readonly Batch[]): Buffer[] {
  const resources = new Set<string>();
  for (const batch of batches) for (const json of batch.resources.values()) resources.add(json);
  const head = Buffer.from([...resources].map((json) => `\t${escapeJson(json)}\n`).join(''));
  return [head, ...batches.map((batch) => batch.rows)];
}

/** Reads serialised batches back. A crash can tear the last write, which was never acknowledged; such lines are skipped. */
export function parseBatches(text: string): Batch {
  const builder = new BatchBuilder();
  const resources = new Map<string, Resource>();
  for (const line of text.split('\n')) {
    try {
      if (line.startsWith('\t')) {
        const json = unescapeText(line.slice(1));
        const resource = builder.resource(JSON.parse(json) as JsonObject, json);
        resources.set(resource.id, resource);
      } else {
        const kept = parseRecord(line);
        const resource = resources.get(kept.resource);
        if (resource) builder.addKept(kept, resource);
      }
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  return builder.finish();
}
