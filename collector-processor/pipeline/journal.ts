import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { open, readFile, rm, statfs, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { writeAll } from '../store/write-all';
import type { Batch } from './batch';
import { parseBatches, serialiseBatches } from './batch-text';

/** A segment is closed at this size, and is the most that one round of assembly takes. */
const SEGMENT_BYTES = 32 << 20;
/** Beyond this backlog, batches are dropped from memory and read back from disk. */
const MEMORY_BYTES = 96 << 20;
/** The store stops inserting a little below this, and needs the rest to reopen and to delete. */
const MIN_FREE_BYTES = 96 << 20;
/** For counting the records in files that an earlier run left. */
const USUAL_RECORD_BYTES = 800;

export interface Segment {
  path: string;
  bytes: number;
  count: number;
  /** By `performance.now()`. Absent for a file that an earlier run left. */
  opened?: number;
  /** The same records as in the file, if they are still in memory. */
  batches?: Batch[];
}

interface Waiter {
  batch: Batch;
  resolve(segment: Segment): void;
  reject(error: unknown): void;
}

/**
 * The queue on disk between receiving and storing. A request is acknowledged once it is synced here, and its segment
 * is deleted once all that follows from it is in the store. After a crash, what is left is simply stored again.
 */
export class Journal {
  private readonly segments: Segment[];
  private current?: { segment: Segment; file: FileHandle };
  private waiting: Waiter[] = [];
  /** Writing and closing take turns. */
  private turn: Promise<void> = Promise.resolve();
  private lastNumber: number;

  constructor(private readonly folder: string) {
    mkdirSync(folder, { recursive: true });
    const names = readdirSync(folder)
      .filter((name) => /^\d+\.tsv$/.test(name))
      .sort();
    this.lastNumber = parseInt(names.at(-1) ?? '0');
    this.segments = names.map((name) => {
      const { size } = statSync(join(folder, name));
      return { path: join(folder, name), bytes: size, count: Math.ceil(size / USUAL_RECORD_BYTES) };
    });
  }

  get bytes(): number {
    return this.segments.reduce((sum, segment) => sum + segment.bytes, 0);
  }

  /** Whether the next batches would have to be read back from disk, which costs as much as receiving them. */
  get isBehind(): boolean {
    return this.bytes > MEMORY_BYTES - SEGMENT_BYTES / 2;
  }

  get count(): number {
    return this.segments.reduce((sum, segment) => sum + segment.count, 0);
  }

  get newest(): Segment | undefined {
    return this.segments.at(-1);
  }

  holds(segment: Segment): boolean {
    return this.segments.includes(segment);
  }

  /** Whether the oldest segment will take no more records. */
  get hasClosedSegment(): boolean {
    return this.segments.length > (this.current ? 1 : 0);
  }

  /** Resolves once the batch survives a crash. Batches that come during one write share the next. */
  append(batch: Batch): Promise<Segment> {
    return new Promise((resolve, reject) => {
      if (this.waiting.push({ batch, resolve, reject }) === 1) void this.inTurn(() => this.writeWaiting());
    });
  }

  /** The oldest segment, closed to further writes. It stays the oldest until it is removed. */
  async oldest(): Promise<Segment | undefined> {
    if (!this.hasClosedSegment) await this.close();
    return this.hasClosedSegment ? this.segments[0] : undefined;
  }

  async read(segment: Segment): Promise<Batch[]> {
    return segment.batches ?? [parseBatches(await readFile(segment.path, 'utf8'))];
  }

  async remove(segment: Segment): Promise<void> {
    await rm(segment.path, { force: true });
    this.segments.splice(this.segments.indexOf(segment), 1);
  }

  /** Closes the segment that is being written. The next batch starts another. */
  close(): Promise<void> {
    return this.inTurn(() => this.closeSegment());
  }

  private inTurn(task: () => Promise<void>): Promise<void> {
    return (this.turn = this.turn.then(task));
  }

  private async writeWaiting(): Promise<void> {
    const waiters = this.waiting;
    this.waiting = [];
    try {
      const { segment, file } = (this.current ??= await this.openSegment());
      const bytes = await writeAll(file.fd, serialiseBatches(waiters.map(({ batch }) => batch)));
      await file.datasync();
      segment.bytes += bytes;
      if (this.bytes > MEMORY_BYTES) segment.batches = undefined;
      for (const { batch, resolve } of waiters) {
        segment.count += batch.count;
        segment.batches?.push(batch);
        resolve(segment);
      }
      if (segment.bytes >= SEGMENT_BYTES) await this.closeSegment();
    } catch (error) {
      for (const { reject } of waiters) reject(error);
      // The file may end in half a line, so nothing may follow it.
      await this.closeSegment();
    }
  }

  private async openSegment(): Promise<{ segment: Segment; file: FileHandle }> {
    const { bavail, bsize } = await statfs(this.folder);
    if (bavail * bsize < MIN_FREE_BYTES) throw new Error(`the disk has less than ${MIN_FREE_BYTES >> 20} MiB free`);
    const path = join(this.folder, `${String(++this.lastNumber).padStart(12, '0')}.tsv`);
    const file = await open(path, 'ax', 0o600);
    // A new file survives a power cut only once its folder is synced. Windows cannot sync a folder, and need not.
    if (process.platform !== 'win32') {
      const folder = await open(this.folder);
      await folder.sync().finally(() => folder.close());
    }
    const segment = { path, bytes: 0, count: 0, opened: performance.now(), batches: [] };
    this.segments.push(segment);
    return { segment, file };
  }

  private async closeSegment(): Promise<void> {
    const file = this.current?.file;
    this.current = undefined;
    // What was acknowledged is synced, so a failure to close loses nothing.
    await file?.close().catch(() => {});
  }
}
