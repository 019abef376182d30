import { rmSync } from 'node:fs';
import type { Json } from '../../../schema/json';
import { asArray, parseEmbedded } from '../../record/values';
import { UserError } from '../../user-error';
import type { FilePlan, SettingPath } from '../../vendors/setup';
import type { Capture } from '../connection';
import { clientPath, readText, writePrivately } from '../files';

/** What was done to one file, and so how to undo it. */
export interface FileReceipt {
  plan: FilePlan;
  /** Absent if there was no file. */
  before?: string;
  after: string;
  /** The value that each changed setting had. Where it had none, neither may its parents have had: each of those is listed too. */
  replaced: { path: SettingPath; value?: Json }[];
  /** The file's permissions, if they were narrowed to hold the token. */
  mode?: number;
  /** The topmost folder that was made for the file. */
  madeFolder?: string;
}

/** One vendor, connected for the user or for one project. */
export interface Receipt {
  vendor: string;
  project?: string;
  endpoint: string;
  capture: Capture;
  team?: string;
  replaceExport: boolean;
  command: string[];
  files: FileReceipt[];
}

const path = (): string => clientPath('installed.json');

export function readReceipts(): Receipt[] {
  const receipts = asArray(parseEmbedded(readText(path()) ?? '[]'));
  if (!receipts) throw new UserError(`${path()} is damaged. Delete it, and run \`turntree install\` again.`);
  return receipts as unknown as Receipt[];
}

export function findReceipt(vendor: string, project: string | undefined): Receipt | undefined {
  return readReceipts().find((receipt) => receipt.vendor === vendor && receipt.project === project);
}

/** A receipt with no files is deleted. */
export function saveReceipt(receipt: Receipt): void {
  const receipts = readReceipts();
  const at = receipts.findIndex(({ vendor, project }) => vendor === receipt.vendor && project === receipt.project);
  receipts.splice(at < 0 ? receipts.length : at, 1, ...(receipt.files.length > 0 ? [receipt] : []));
  if (receipts.length > 0) writePrivately(path(), `${JSON.stringify(receipts, null, 2)}\n`);
  else rmSync(path(), { force: true });
}
