import { chmodSync, mkdirSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

/** Found from the home folder alone, because an agent's environment may lack the variables of the shell that installed us. */
export function clientPath(...parts: string[]): string {
  return join(homedir(), '.config', 'turntree', ...parts);
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Gives undefined if the file that `use` needs is not there. */
export function ifExists<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function readText(path: string): string | undefined {
  return ifExists(() => readFileSync(path, 'utf8'));
}

/** A reader sees the old text or the new, never a part. A symbolic link stays a link, and with no `mode` the file keeps its own. */
export function writeAtomically(path: string, text: string, mode?: number): void {
  const target = ifExists(() => realpathSync(path)) ?? path;
  const before = statSync(target, { throwIfNoEntry: false });
  const permissions = mode ?? (before && before.mode & 0o777);
  const temporary = `${target}.${process.pid}.tmp`;
  mkdirSync(dirname(target), { recursive: true });
  try {
    writeFileSync(temporary, text, { mode: permissions });
    if (permissions !== undefined) chmodSync(temporary, permissions);
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}

export function writePrivately(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeAtomically(path, text, 0o600);
}
