import { resolveConnection } from '../connection';
import { printable } from '../terminal';
import { checkAgents, checkSpool } from './check-agents';
import { checkCollector } from './check-collector';

export interface DoctorOptions {
  endpoint?: string;
  dataDir: string;
}

/** Checks each link from the agents to a readable tree. False if one is broken. */
export async function doctor({ endpoint, dataDir }: DoctorOptions): Promise<boolean> {
  const connection = resolveConnection({ endpoint });
  const collector = await checkCollector(connection, dataDir);
  const findings = [
    ...collector.findings,
    ...checkAgents(connection, collector.status?.lastHeard),
    ...(await checkSpool(connection, collector.accepts)),
  ];
  const width = Math.max(...findings.map(({ subject }) => subject.length));
  for (const { level, subject, text } of findings) {
    console.log(`${(level === 'fail' ? 'FAIL' : level).padEnd(4)}  ${subject.padEnd(width)}  ${printable(text)}`);
  }
  return findings.every(({ level }) => level !== 'fail');
}
