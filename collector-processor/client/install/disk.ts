import { accessSync, constants, existsSync, readFileSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, UserError } from '../../user-error';
import { errorCode, ifExists, writeAtomically } from '../files';

/** Far above any real settings file. */
const MAX_BYTES = 2 ** 21;

/** A file's text now and as it should be. Undefined means no file. */
export interface Edit {
  path: string;
  current: string | undefined;
  next: string | undefined;
  mode?: number;
  /** Removed with the file, if it is then empty. */
  madeFolder?: string;
}

/** Any other encoding is refused, since writing it back as UTF-8 would change the user's text. */
export function readSettingsText(path: string): string | undefined {
  try {
    return ifExists(() => {
      if (statSync(path).size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 2 ** 20} MB`);
      return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
    });
  } catch (error) {
    const cause = errorCode(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? 'it is not UTF-8' : messageOf(error);
    throw new UserError(`${path} is left as it is: ${cause}.`);
  }
}

export function modeOf(path: string): number | undefined {
  return ifExists(() => statSync(path).mode & 0o777);
}

export function topMissingFolder(path: string): string | undefined {
  let missing: string | undefined;
  for (let folder = dirname(path); !existsSync(folder) && folder !== missing; folder = dirname(folder))
    missing = folder;
  return missing;
}

/** Checks every file before it writes one, so that a refusal leaves no vendor half set up. */
export function checkWritable(edits: Edit[]): void {
  for (const { path, current, next } of edits) {
    if (current === next) continue;
    try {
      accessSync(dirname(topMissingFolder(path) ?? path), constants.W_OK);
      ifExists(() => accessSync(path, constants.W_OK));
    } catch (error) {
      throw new UserError(`${path} is left as it is: it cannot be written (${errorCode(error)}).`);
    }
  }
}

export function writeEdits(edits: Edit[]): void {
  for (const { path, current, next, mode } of edits) {
    if (next === undefined) rmSync(path, { force: true });
    else if (next !== current) writeAtomically(path, next, mode);
  }
  for (const { path, next, madeFolder } of edits) {
    if (next === undefined && madeFolder) removeEmptyFolders(dirname(path), madeFolder);
  }
}

export function removeEmptyFolders(deepest: string, top: string): void {
  try {
    for (let folder = deepest; folder.length >= top.length; folder = dirname(folder)) ifExists(() => rmdirSync(folder));
  } catch {
    // It holds something else by now, and so do the folders above it.
  }
}
