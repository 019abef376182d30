import { findRunningCollector, readViewerToken } from '../../data-folder';
import { asString } from '../../record/values';
import { isLoopback, resolveConnection } from '../connection';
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
  const collector = await checkCollector(connection, await viewerTokenFor(connection.endpoint, dataDir));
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

/** The data folder's token goes only to the collector that runs on that folder. */
async function viewerTokenFor(endpoint: string, dataDir: string): Promise<string | undefined> {
  const given = asString(process.env.TURNTREE_VIEWER_TOKEN);
  if (given || !isLoopback(endpoint)) return given;
  const running = await findRunningCollector(dataDir);
  return running && new URL(running.url).port === new URL(endpoint).port ? readViewerToken(dataDir) : undefined;
}
