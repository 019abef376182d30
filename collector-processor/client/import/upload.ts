import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { messageOf, UserError } from '../../user-error';
import { authorization, isLoopback, type Connection } from '../connection';
import { reasonIn, request } from '../request';
import type { Ledger } from './ledger';

/** Small enough that the collector answers agents in between. */
const BATCH_LENGTH = 2 ** 20;
const MAX_UNDER_WAY = 4;
const BUSY_STATUSES = [429, 502, 503, 504];
const MAX_BUSY_MS = 10 * 60_000;
const MAX_PAUSE_SECONDS = 30;

export class UploadFailed extends UserError {}

/** Sends one vendor's lines in batches. A few travel while the next is read, and a busy collector holds up the reading. */
export class Upload {
  private lines: string[] = [];
  private marks: string[] = [];
  private length = 0;
  private readonly underWay: { sent: Promise<void>; marks: string[] }[] = [];

  constructor(
    private readonly connection: Connection,
    private readonly vendor: string,
    private readonly ledger: Ledger,
    private readonly onBusy: (reason: string) => void,
  ) {}

  async add(line: string, mark: string): Promise<void> {
    if (this.length + line.length > BATCH_LENGTH) await this.flush();
    this.lines.push(line);
    this.length += line.length;
    this.mark(mark);
  }

  /** Goes into the ledger once all that was added before it has been acknowledged. */
  mark(mark: string): void {
    this.marks.push(mark);
  }

  async finish(): Promise<void> {
    await this.flush();
    await this.drainTo(0);
  }

  private async flush(): Promise<void> {
    const { lines, marks } = this;
    [this.lines, this.marks, this.length] = [[], [], 0];
    const sent = lines.length ? this.post(Buffer.from(lines.join('\n'))) : Promise.resolve();
    // A failure is thrown when its turn comes.
    sent.catch(() => {});
    this.underWay.push({ sent, marks });
    await this.drainTo(MAX_UNDER_WAY - 1);
  }

  private async drainTo(count: number): Promise<void> {
    while (this.underWay.length > count) {
      const { sent, marks } = this.underWay.shift()!;
      try {
        await sent;
        if (marks.length) this.ledger.record(marks);
      } catch (cause) {
        throw new UploadFailed(`${messageOf(cause)} Run the import again to go on from here.`, { cause });
      }
    }
  }

  private async post(plain: Buffer): Promise<void> {
    const { endpoint, token } = this.connection;
    const compress = !isLoopback(endpoint);
    const body = compress ? await promisify(gzip)(plain, { level: 1 }) : plain;
    const headers = {
      'content-type': 'application/x-ndjson',
      ...(compress && { 'content-encoding': 'gzip' }),
      ...authorization(token),
    };
    for (const giveUpAt = Date.now() + MAX_BUSY_MS; ;) {
      const reply = await request(endpoint, `/v1/history/${this.vendor}`, { method: 'POST', headers, body });
      const reason = await reasonIn(reply);
      if (reply.ok) return;
      if (reply.status === 401)
        throw new UserError(`${endpoint} needs its ingest token. Give it in TURNTREE_INGEST_TOKEN.`);
      if (!BUSY_STATUSES.includes(reply.status) || Date.now() > giveUpAt) {
        throw new UserError(`${endpoint} refused the history: ${reason}`);
      }
      this.onBusy(reason);
      await sleep(1000 * Math.min(Number(reply.headers.get('retry-after')) || 1, MAX_PAUSE_SECONDS));
    }
  }
}
