import type { LogLevel } from '../../schema/api';
import type { JsonObject } from '../../schema/json';
import type { Context } from '../../schema/turn';
import { isRemark, remarksIn } from '../evaluate/remarks';
import { entry } from '../record/collections';
import { nanosToMillis, type RecordContent, type TelemetryRecord } from '../record/record';
import { digest, textRef, type KeepText, type TextRef } from '../record/text';
import { asString } from '../record/values';
import { packFact, type PackedFact } from '../store/fact-rows';
import { formatRecord, type KeptRecord } from '../store/record-rows';
import type { Adapter, Extraction } from '../vendors/adapter';
import { contextOf } from '../vendors/context';
import { adapterFor } from '../vendors/registry';

/** What a batch adds under one key. */
export interface Change {
  facts: PackedFact[];
  links: Set<string>;
  texts: Map<TextRef, string>;
  /** Set by a rebuild, whose facts replace the stored ones: the ids of the records that now give no fact under this key. */
  reread?: string[];
}

export function noChange(): Change {
  return { facts: [], links: new Set(), texts: new Map() };
}

/** Records that are masked, keyed and ready to store. */
export interface Batch {
  count: number;
  /** Lines of the `records` table. */
  rows: Buffer;
  /** JSON by id. */
  resources: Map<string, string>;
  /** The keys of all its records. */
  keys: Set<string>;
  changes: Map<string, Change>;
  /** When each vendor's latest record arrived. */
  heard: Map<string, number>;
  hasUnread: boolean;
  /** Set if all of it is a made-up turn from `turntree doctor`. */
  probe?: string;
}

const NO_ROWS = Buffer.alloc(0);

export function emptyBatch(): Batch {
  return {
    count: 0,
    rows: NO_ROWS,
    resources: new Map(),
    keys: new Set(),
    changes: new Map(),
    heard: new Map(),
    hasUnread: false,
  };
}

export interface Resource {
  id: string;
  attributes: JsonObject;
  context: Partial<Context> | undefined;
}

const NO_VENDOR = 'other';
const MAX_KEY_LENGTH = 100;
const MAX_NAME_LENGTH = 200;

function storedKey(vendor: string, key: string): string {
  return `${vendor}:${key.length > MAX_KEY_LENGTH || !key.isWellFormed() ? digest(key) : key}`;
}

function levelOf(severity = 9): LogLevel {
  return severity >= 17 ? 'error' : severity >= 13 ? 'warn' : severity >= 9 ? 'info' : 'debug';
}

export class BatchBuilder {
  private lines = '';
  private texts: [TextRef, string][] = [];
  private readonly batch = emptyBatch();

  /** Takes a resource that is already masked. */
  resource(attributes: JsonObject, json: string): Resource {
    const id = digest(json);
    this.batch.probe =
      this.batch.resources.size && !this.batch.probe ? undefined : asString(attributes['turntree.probe']);
    this.batch.resources.set(id, json);
    return { id, attributes, context: contextOf(attributes) };
  }

  /** Adds a record that was stored or queued before. */
  addKept(kept: KeptRecord, resource: Resource): void {
    this.add(JSON.parse(kept.content) as RecordContent, kept, resource);
  }

  /** `content` is masked already, and becomes the record. */
  add(content: RecordContent, { id, received, content: json }: Omit<KeptRecord, 'resource'>, resource: Resource): void {
    const record = content as TelemetryRecord;
    record.id = id;
    record.resource = resource.attributes;
    record.time = content.timeNs ? nanosToMillis(content.timeNs) : received;
    record.end = content.endNs ? nanosToMillis(content.endNs) : undefined;

    const { adapter, extraction, failed } = this.extract(record);
    const { log, unknown } = extraction;
    const vendor = adapter?.id ?? NO_VENDOR;
    let key = storedKey(vendor, extraction.key);
    const problem = failed ? 'failed' : unknown === undefined ? '' : 'unknown';
    this.noteChange(vendor, key, extraction, record, resource);
    this.texts = [];
    const remarks = remarksIn(record, this.keep);
    for (const remark of remarks) this.noteChange(vendor, remark.key, remark, record, resource);
    if (!adapter && !failed) key = remarks[0]?.key ?? key;

    this.batch.count++;
    this.batch.keys.add(key);
    this.batch.hasUnread ||= problem !== '';
    if (record.source !== 'history') this.batch.heard.set(vendor, received);
    this.lines += formatRecord({
      key,
      id,
      vendor,
      source: record.source,
      name: (unknown ?? record.name).slice(0, MAX_NAME_LENGTH),
      time: record.time,
      received,
      logScope: log?.scope ?? '',
      logLevel: log ? (log.level ?? levelOf(record.severity)) : '',
      noise: log?.noise ?? false,
      problem,
      resource: resource.id,
      content: json,
    });
  }

  /** An adapter that throws costs only this record, which is kept for a later rebuild. */
  private extract(record: TelemetryRecord): { adapter?: Adapter; extraction: Extraction; failed?: true } {
    let adapter: Adapter | undefined;
    this.texts = [];
    try {
      adapter = isRemark(record) ? undefined : adapterFor(record);
      return { adapter, extraction: adapter?.extract(record, this.keep) ?? { key: record.traceId ?? '' } };
    } catch {
      return { adapter, extraction: { key: '' }, failed: true };
    }
  }

  private readonly keep: KeepText = (value) => {
    if (value === undefined || value === null) return undefined;
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    const ref = textRef(text);
    this.texts.push([ref, text]);
    return ref;
  };

  private noteChange(
    vendor: string,
    key: string,
    { fact, links }: Extraction,
    record: TelemetryRecord,
    resource: Resource,
  ): void {
    if (fact === undefined && !links?.length) return;
    const change = entry(this.batch.changes, key, noChange);
    for (const link of links ?? []) change.links.add(storedKey(vendor, link));
    change.links.delete(key);
    if (fact === undefined) return;
    const { id, source, time } = record;
    const untimed = record.timeNs ? undefined : true;
    change.facts.push(packFact({ id, source, time, untimed, context: resource.context, data: fact }));
    for (const [ref, text] of this.texts) change.texts.set(ref, text);
  }

  finish(): Batch {
    this.batch.rows = Buffer.from(this.lines);
    return this.batch;
  }
}

/** A batch with no records, which has the groups of these keys assembled again if they are not in memory. */
export function touching(keys: readonly string[]): Batch {
  return { ...emptyBatch(), changes: new Map(keys.map((key) => [key, noChange()])) };
}
