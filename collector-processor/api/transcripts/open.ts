// The path of a transcript comes from whoever may ingest, so nothing about it is trusted.
import { constants } from 'node:fs';
import { lstat, open, realpath, type FileHandle } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';

/** Its message tells the reader why, and says nothing of files outside the roots, not even whether they exist. */
export class Unreadable extends Error {}

const OUTSIDE =
  'The transcript is on another machine, or outside the folders that this collector may read. ' +
  'If it is on this machine, add its folder with --transcript-root.';
const MISSING =
  'The transcript is not there. The agent has deleted it or has yet to write it, or it ran on another machine.';
const IRREGULAR = 'The transcript is not a regular file, so it is not read.';
const FORBIDDEN = 'The collector has no permission to read the transcript.';

function isUnder(roots: readonly string[], path: string): boolean {
  return roots.some((root) => {
    const below = relative(root, path);
    return below.split(sep)[0] !== '..' && !isAbsolute(below);
  });
}

/** Merely looking up a network path would make Windows call that host. */
function isPlainPath(path: string): boolean {
  return isAbsolute(path) && !/^[\\/]{2}|\0/.test(path) && !path.split(/[\\/]/).includes('..');
}

/** Opens a regular file whose real path is under one of the roots. */
export async function openTranscript(path: string, roots: readonly string[]): Promise<FileHandle> {
  if (!isPlainPath(path)) throw new Unreadable(OUTSIDE);
  const realRoots = await Promise.all(roots.map((root) => realpath(root).catch(() => resolve(root))));
  try {
    const real = await realpath(path);
    if (!isUnder(realRoots, real)) throw new Unreadable(OUTSIDE);
    const checked = await lstat(real);
    if (!checked.isFile()) throw new Unreadable(IRREGULAR);

    // The path may be swapped between the check and the opening, and opening a FIFO would wait for a writer.
    const file = await open(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const opened = await file.stat();
    if (opened.isFile() && opened.dev === checked.dev && opened.ino === checked.ino) return file;
    await file.close();
    throw new Unreadable(IRREGULAR);
  } catch (error) {
    if (error instanceof Unreadable) throw error;
    if (!isUnder([...roots, ...realRoots], path)) throw new Unreadable(OUTSIDE);
    throw new Unreadable((error as NodeJS.ErrnoException).code === 'EACCES' ? FORBIDDEN : MISSING);
  }
}
