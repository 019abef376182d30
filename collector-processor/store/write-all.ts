import { writev } from 'node:fs';
import { promisify } from 'node:util';

const write = promisify(writev);

/** Writes buffers without joining them first, and gives their size. A full disk shows only as a short write. */
export async function writeAll(file: number, buffers: Buffer[]): Promise<number> {
  const size = buffers.reduce((sum, buffer) => sum + buffer.length, 0);
  if ((await write(file, buffers)).bytesWritten < size) throw new Error('the disk is full');
  return size;
}
