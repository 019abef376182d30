import { readFileSync } from 'node:fs';

/** A process's memory in MiB, from Linux: resident now, resident at its peak, and resident without mapped files. */
export function memoryOf(pid: number) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const read = (name: string) => Math.round(Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)[1]) / 1024);
  return { resident: read('VmRSS'), peak: read('VmHWM'), anonymous: read('RssAnon') };
}
