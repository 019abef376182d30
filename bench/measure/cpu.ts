import { readFileSync } from 'node:fs';

const TICKS_A_SECOND = 100;

/** The CPU time that all threads of a process have used, from Linux. */
export function cpuSecondsOf(pid: number) {
  const afterName = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1);
  const [user, system] = afterName.split(' ').slice(11, 13).map(Number);
  return (user + system) / TICKS_A_SECOND;
}

export async function cpuSecondsFor(pid: number, task: () => Promise<unknown>) {
  const before = cpuSecondsOf(pid);
  await task();
  return cpuSecondsOf(pid) - before;
}
