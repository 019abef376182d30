import { resourceFromAttributes } from '@opentelemetry/resources';
import { setTimeout as sleep } from 'node:timers/promises';
import { ABANDONED_AFTER_MS } from '../../schema/turn';
import { Loop } from '../pipeline/loop';
import { chunked } from '../record/collections';
import type { Database } from '../store/database';
import { textRefsIn } from '../store/derived-rows';
import {
  markSent,
  readCursor,
  readUnsent,
  versionsAfter,
  writeCursor,
  type Cursor,
  type UnsentTree,
} from '../store/forwarding';
import { Texts } from '../store/texts';
import { Backend } from './backend';
import { otlpSpan } from './otlp-span';

const TURNS_A_PASS = 100;
const SPANS_A_REQUEST = 200;
const POLL_MS = { least: 200, most: 5000 };
const STOP_MS = 3000;

export interface ForwardOptions {
  url: URL;
  quietMs: number;
  withText: boolean;
  /** How long a turn that has not ended must be unchanged. */
  abandonedMs?: number;
}

/**
 * Sends turns that have gone quiet, each span once. It follows the store and keeps its place there, so a backend that
 * is down costs no memory and holds up nothing.
 */
export class Forwarder {
  readonly backend: Backend;
  private readonly loop = new Loop('Forwarding has failed, and is tried again.', () => this.step());
  /** The first run starts here, and leaves the store's history alone. */
  private readonly start: Cursor = { version: Date.now() * 1000, turnId: '' };
  /** Spans that the backend has and the store does not know of yet. */
  private unmarked?: [turnId: string, spanIds: string[]];
  private stopping = false;

  constructor(
    private readonly db: Database,
    private readonly options: ForwardOptions,
    private readonly isMyTurn: () => boolean,
  ) {
    this.backend = new Backend(options.url);
  }

  get error(): string | null {
    return this.loop.error;
  }

  async stop(): Promise<void> {
    this.stopping = true;
    await Promise.race([this.loop.stop(), sleep(STOP_MS, 0, { ref: false })]);
  }

  private async step(): Promise<number> {
    if (!this.isMyTurn()) return POLL_MS.least;
    await this.mark();
    const { quietMs, abandonedMs = ABANDONED_AFTER_MS } = this.options;
    // A span cannot be changed once sent, so a turn that is still open waits until it ends or counts as abandoned.
    const ended = await this.pass('ended', quietMs);
    const abandoned = await this.pass('abandoned', Math.max(quietMs, abandonedMs));
    return Math.max(ended, abandoned) === TURNS_A_PASS
      ? 0
      : Math.min(Math.max(quietMs / 4, POLL_MS.least), POLL_MS.most);
  }

  /** Takes the next turns that have not changed for `ageMs`, and says how many there were. */
  private async pass(name: 'ended' | 'abandoned', ageMs: number): Promise<number> {
    const cursor = await readCursor(this.db, name);
    const due = await versionsAfter(this.db, cursor ?? this.start, (Date.now() - ageMs) * 1000, TURNS_A_PASS);
    if (!cursor) await writeCursor(this.db, name, this.start);
    for (const version of due) {
      const tree = await readUnsent(this.db, version);
      if (tree && (name === 'abandoned' || tree.turn.outcome !== 'open')) await this.send(tree);
    }
    if (due.length) await writeCursor(this.db, name, due.at(-1)!);
    return due.length;
  }

  private async send(tree: UnsentTree): Promise<void> {
    const { id, vendor, version } = tree.turn;
    const resource = resourceFromAttributes({ 'service.name': vendor, ...(version && { 'service.version': version }) });
    for (const spans of chunked(tree.spans, SPANS_A_REQUEST)) {
      const texts = this.options.withText ? await new Texts(this.db).excerpts(tree.keys, textRefsIn(spans)) : new Map();
      if (this.stopping || !this.isMyTurn()) throw new Error('This collector no longer assembles.');
      await this.backend.send(spans.map((span) => otlpSpan(span, tree, resource, texts)));
      this.unmarked = [id, spans.map((span) => span.id)];
      await this.mark();
    }
  }

  private async mark(): Promise<void> {
    if (this.unmarked) await markSent(this.db, ...this.unmarked);
    this.unmarked = undefined;
  }
}
