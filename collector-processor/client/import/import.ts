import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { plural } from '../../../schema/format';
import { VERSION } from '../../package';
import { digest } from '../../record/text';
import { asObject, asString, parseEmbedded } from '../../record/values';
import { messageOf, UserError } from '../../user-error';
import type { HistoryReader } from '../../vendors/history';
import { resolveConnection, type Connection, type ConnectionOptions } from '../connection';
import { request } from '../request';
import { Ledger } from './ledger';
import { LineWriter } from './lines';
import { megabytes, Progress } from './progress';
import { Upload, UploadFailed } from './upload';

const MAX_NOTES_PER_FILE = 5;

export interface ImportOptions extends ConnectionOptions {
  /** Send even what this store has had before. */
  again?: boolean;
}

interface Job {
  reader: HistoryReader;
  connection: Connection;
  ledger: Ledger;
  progress: Progress;
}

interface Tally {
  files: number;
  bytes: number;
  unchanged: number;
  entries: number;
  damaged: number;
  unreadable: number;
}

/** Prints a line for each vendor that has history. False if a file could not be read at all. */
export async function importHistory(readers: readonly HistoryReader[], options: ImportOptions): Promise<boolean> {
  const { endpoint } = resolveConnection(options);
  const ledger = new Ledger(await storeIdAt(endpoint), options.again ?? false);
  const progress = new Progress();
  let [found, whole] = [false, true];
  for (const reader of readers) {
    const connection = resolveConnection({ ...options, vendor: reader.vendor });
    const tally = await importVendor({ reader, connection, ledger, progress }).finally(() => progress.clear());
    if (tally.files + tally.unchanged + tally.unreadable === 0) continue;
    console.log(`${reader.vendor}: ${summary(tally, connection)}`);
    found = true;
    whole &&= tally.unreadable === 0;
  }
  if (!found) console.log(`Found no history of ${readers.map(({ vendor }) => vendor).join(', ')} under ${homedir()}.`);
  return whole;
}

async function storeIdAt(endpoint: string): Promise<string> {
  const reply = await request(endpoint, '/healthz');
  const storeId = asString(asObject(parseEmbedded(await reply.text()))?.storeId);
  if (!storeId)
    throw new UserError(`${endpoint} is not a Turntree collector that is ready (HTTP ${reply.status} from /healthz).`);
  return storeId;
}

async function importVendor(job: Job): Promise<Tally> {
  const { reader, connection, ledger, progress } = job;
  const tally: Tally = { files: 0, bytes: 0, unchanged: 0, entries: 0, damaged: 0, unreadable: 0 };
  const upload = new Upload(connection, reader.vendor, ledger, (reason) =>
    progress.show(`Waiting for the collector. ${reason}`),
  );
  const writer = new LineWriter(connection);

  async function sendFile(path: string, status: string): Promise<void> {
    const { size, mark } = stateOf(path, connection);
    if (ledger.has(mark)) return void tally.unchanged++;
    let notes = 0;
    const reportDamage = (message: string): void => {
      tally.damaged++;
      if (++notes <= MAX_NOTES_PER_FILE) progress.note(`${path}: ${message}`);
    };
    for await (const entries of reader.read(path, reportDamage)) {
      for (const entry of entries) {
        const line = writer.line(entry, reportDamage);
        const lineMark = digest(line);
        if (ledger.has(lineMark)) continue;
        await upload.add(line, lineMark);
        tally.entries++;
      }
      progress.show(status);
    }
    if (notes > MAX_NOTES_PER_FILE) progress.note(`${path}: and ${notes - MAX_NOTES_PER_FILE} more`);
    upload.mark(mark);
    tally.files++;
    tally.bytes += size;
  }

  /** One file's failure costs only that file. The collector's ends the import. */
  const skip = (what: string, error: unknown): never[] => {
    if (error instanceof UploadFailed) throw error;
    progress.note(`${what} cannot be read: ${messageOf(error)}`);
    tally.unreadable++;
    return [];
  };

  const paths = await reader
    .files(homedir(), process.env)
    .catch((error) => skip(`The history of ${reader.vendor}`, error));
  for (const [i, path] of paths.entries()) {
    const status = `${reader.vendor}: file ${i + 1} of ${paths.length}, ${megabytes(tally.bytes)} read`;
    await sendFile(path, status).catch((error) => skip(path, error));
  }
  await upload.finish();
  return tally;
}

/** The mark changes whenever reading the file could give other lines. SQLite keeps its newest rows in `-wal`. */
function stateOf(path: string, { capture }: Connection): { size: number; mark: string } {
  const [file, log] = [statSync(path), statSync(`${path}-wal`, { throwIfNoEntry: false })];
  if (!file.isFile()) throw new Error('it is not a regular file');
  const state = [VERSION, capture, path, file.size, file.mtimeMs, log?.size, log?.mtimeMs];
  return { size: file.size, mark: digest(JSON.stringify(state)) };
}

function summary({ files, bytes, unchanged, entries, damaged, unreadable }: Tally, { capture }: Connection): string {
  const sent = `sent ${plural(entries, 'step')} from ${plural(files, 'file')} (${megabytes(bytes)})`;
  const parts = [
    entries ? sent + (capture === 'minimal' ? ', without text' : '') : 'nothing new',
    unchanged && `${plural(unchanged, 'file')} sent before`,
    damaged && `${plural(damaged, 'damaged line')} skipped`,
    unreadable && `${plural(unreadable, 'file')} unreadable`,
  ];
  return `${parts.filter(Boolean).join('; ')}.`;
}
