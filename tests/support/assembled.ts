// Runs requests through decoding, masking, the adapters and the assembler, with no server and no store.
import { gunzipSync } from 'node:zlib';
import { assemble } from '../../collector-processor/assemble/assemble';
import type { Batch } from '../../collector-processor/pipeline/batch';
import { decodeHistory, decodeHook } from '../../collector-processor/receive/hooks';
import { decodeOtlp, type Signal } from '../../collector-processor/receive/otlp';
import { groupBy } from '../../collector-processor/record/collections';
import { Redactor } from '../../collector-processor/redact/redactor';
import { unpackFact } from '../../collector-processor/store/fact-rows';
import { RECORD_COLUMNS } from '../../collector-processor/store/record-rows';
import { adapterOfKey } from '../../collector-processor/vendors/registry';
import { TEXT_FIELDS } from '../../schema/turn';
import type { Request } from './recordings';

const redactor = new Redactor();

export function decode({ path, headers, body }: Request): Batch {
  const [, , kind, vendor] = path.split('/');
  const bytes = headers['content-encoding'] === 'gzip' ? gunzipSync(body) : Buffer.from(body);
  if (kind === 'hooks')
    return decodeHook(vendor, bytes, { time: headers['x-turntree-time'], traceparent: headers.traceparent }, redactor);
  if (kind === 'history') return decodeHistory(vendor, bytes, redactor).batch;
  return decodeOtlp(kind as Signal, headers['content-type'].includes('json') ? 'json' : 'protobuf', bytes, redactor)
    .batch;
}

/** The rows of the `records` table, with their cells still escaped. */
export function recordRows(batches: Batch[]): Record<string, string>[] {
  const lines = batches.flatMap((batch) => batch.rows.toString().split('\n').filter(Boolean));
  return lines.map((line) => Object.fromEntries(line.split('\t').map((cell, i) => [RECORD_COLUMNS[i], cell])));
}

/** Turns in order of start, each with `spans` and `agents` much as the API gives them. */
export function turnsOfBatches(batches: Batch[]) {
  const changes = batches.flatMap((batch) => [...batch.changes]);
  const above = new Map<string, string>();
  const rootOf = (key: string) => {
    let root = key;
    while (above.has(root)) root = above.get(root);
    if (root !== key) above.set(key, root);
    return root;
  };
  for (const [key, { links }] of changes)
    for (const link of links) if (rootOf(key) !== rootOf(link)) above.set(rootOf(key), rootOf(link));

  const texts = new Map(changes.flatMap(([, change]) => [...change.texts]));
  const withTexts = (row) => ({
    ...row,
    ...Object.fromEntries(TEXT_FIELDS.filter((field) => row[field]).map((field) => [field, texts.get(row[field])])),
  });
  // The store keeps a record's first copy.
  const facts = new Map(
    changes
      .flatMap(([key, change]) => change.facts.map((fact) => unpackFact(key, fact)))
      .reverse()
      .map((fact) => [fact.id, fact]),
  );
  return [...groupBy(facts.values(), (fact) => rootOf(fact.key))]
    .flatMap(([key, group]) => assemble(adapterOfKey(key), group))
    .map(({ turn, rows, logClaims }) => {
      const spans = rows.map(({ span }) => withTexts(span));
      const agents = spans
        .filter((span) => span.kind === 'agent')
        .map((agent) => ({ ...agent, ...agent.rollup, parentId: agent.parentAgentId }));
      return { ...withTexts(turn), spans, agents, logClaims };
    })
    .sort((a, b) => a.start - b.start || (a.id < b.id ? -1 : 1));
}

export function turnsOf(requests: Request[]) {
  return turnsOfBatches(requests.map(decode));
}
