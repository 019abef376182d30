import { emptyBatch, type Batch } from './batch';

/** One batch with the records of all. It takes over their parts. */
export function joinBatches(batches: readonly Batch[]): Batch {
  const joined = { ...emptyBatch(), rows: Buffer.concat(batches.map((batch) => batch.rows)) };
  for (const { count, hasUnread, keys, resources, heard, changes } of batches) {
    joined.count += count;
    joined.hasUnread ||= hasUnread;
    for (const key of keys) joined.keys.add(key);
    for (const [id, json] of resources) joined.resources.set(id, json);
    for (const [vendor, at] of heard) joined.heard.set(vendor, at);
    for (const [key, change] of changes) {
      const earlier = joined.changes.get(key);
      if (!earlier) {
        joined.changes.set(key, change);
        continue;
      }
      for (const fact of change.facts) earlier.facts.push(fact);
      for (const link of change.links) earlier.links.add(link);
      for (const [ref, text] of change.texts) earlier.texts.set(ref, text);
    }
  }
  return joined;
}
