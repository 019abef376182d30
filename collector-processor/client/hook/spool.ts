import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, parseEmbedded } from '../../record/values';
import { clientPath, errorCode, ifExists, readText } from '../files';
import type { Message } from './post';

const LIMITS = { messages: 5000, bytes: 64 * 2 ** 20 };
/** A lock that has not been renewed for this long belongs to a process that died. */
const LOCK_LIFETIME_MS = 30_000;

/** Messages that one collector has not yet acknowledged: a file each, so that hooks that run at once need no lock to add one. */
export class Spool {
  constructor(
    readonly folder: string,
    private readonly limits = LIMITS,
  ) {}

  static of(endpoint: string): Spool {
    return new Spool(clientPath('spool', encodeURIComponent(endpoint)));
  }

  /** When the spool is full, the oldest messages go. */
  add(message: Message): void {
    const text = JSON.stringify(message);
    // The name holds the size, so that bounding the spool takes one listing.
    const path = join(
      this.folder,
      `${message.time}-${process.pid}x${process.hrtime.bigint()}-${Buffer.byteLength(text)}`,
    );
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.part`, text, { mode: 0o600 });
    renameSync(`${path}.part`, `${path}.json`);

    const names = this.list(/\.(json|part)$/);
    let bytes = names.reduce((sum, name) => sum + sizeOf(name), 0);
    for (const [i, name] of names.entries()) {
      if (names.length - i <= this.limits.messages && bytes <= this.limits.bytes) break;
      bytes -= sizeOf(name);
      this.remove(name);
      writeFileSync(join(this.folder, 'overflowed'), '', { mode: 0o600 });
    }
  }

  /** Oldest first. */
  waiting(): string[] {
    return this.list(/\.json$/);
  }

  /** Undefined if it is gone or damaged. */
  read(name: string): Message | undefined {
    const message = asObject(parseEmbedded(readText(join(this.folder, name))));
    return typeof message?.body === 'string' ? (message as unknown as Message) : undefined;
  }

  remove(name: string): void {
    rmSync(join(this.folder, name), { force: true });
  }

  /** When a message was last dropped for lack of room. */
  overflowedAt(): number | undefined {
    return this.changedAt('overflowed');
  }

  isLocked(): boolean {
    return Math.abs(Date.now() - (this.changedAt('lock') ?? 0)) < LOCK_LIFETIME_MS;
  }

  /** The lock only saves work. If two processes do deliver one message, it still counts once. */
  lock(): boolean {
    if (this.isLocked()) return false;
    if (this.changedAt('lock') !== undefined) this.unlock();
    try {
      this.renewLock('wx');
      return true;
    } catch (error) {
      if (errorCode(error) === 'EEXIST') return false;
      throw error;
    }
  }

  renewLock(flag = 'w'): void {
    writeFileSync(join(this.folder, 'lock'), String(process.pid), { mode: 0o600, flag });
  }

  unlock(): void {
    this.remove('lock');
  }

  private list(ending: RegExp): string[] {
    return (ifExists(() => readdirSync(this.folder)) ?? []).filter((name) => ending.test(name)).sort();
  }

  private changedAt(name: string): number | undefined {
    return ifExists(() => statSync(join(this.folder, name)))?.mtimeMs;
  }
}

const sizeOf = (name: string): number => parseInt(name.slice(name.lastIndexOf('-') + 1)) || 0;
