import { existsSync } from 'node:fs';
import { messageOf } from '../../user-error';
import type { Setup } from '../../vendors/setup';
import { SETUPS } from '../../vendors/setup-registry';
import { resolveConnection, type Connection } from '../connection';
import { deliverSpool } from '../hook/deliver';
import { Spool } from '../hook/spool';
import { isPresent } from '../install/install';
import { prepareInstall } from '../install/prepare';
import { readReceipts, type Receipt } from '../install/receipts';
import { findingsAbout, type Finding } from './finding';

/** `lastHeard` is undefined if the collector could not be asked. */
export function checkAgents(connection: Connection, lastHeard: Record<string, number> | undefined): Finding[] {
  const receipts = readReceipts();
  const findings = SETUPS.flatMap((setup) => {
    const own = receipts.filter(({ vendor, project }) => vendor === setup.id && (!project || existsSync(project)));
    if (own.length > 0) return own.flatMap((receipt) => checkInstall(setup, receipt, connection, lastHeard));
    return isPresent(setup)
      ? [findingsAbout(setup.label).warn(`Not connected. Run \`turntree install ${setup.id}\`.`)]
      : [];
  });
  return findings.length > 0
    ? findings
    : [findingsAbout('Agents').warn('None is connected. Run `turntree install <vendor>`.')];
}

function checkInstall(
  setup: Setup,
  receipt: Receipt,
  connection: Connection,
  lastHeard: Record<string, number> | undefined,
): Finding[] {
  const { project, endpoint, capture, team, command, replaceExport } = receipt;
  const about = findingsAbout(setup.label);
  const where = project ? ` in ${project}` : '';
  const fix = `Run \`turntree install ${setup.id} --endpoint ${endpoint}${project ? ' --scope project' : ''}\`${where} again.`;
  if (endpoint !== connection.endpoint)
    return [about.warn(`Sends to ${endpoint}${where}. Check that with \`turntree doctor --endpoint ${endpoint}\`.`)];

  const missing = command.slice(0, 2).find((path) => !existsSync(path));
  if (missing) return [about.fail(`Its hook runs ${missing}, which is gone. ${fix}`)];
  // The agent may be started with none of this shell's variables.
  const saved = resolveConnection({ endpoint, capture, team }, {});
  if (saved.token !== connection.token)
    return [about.fail(`It was connected without the token that is in TURNTREE_INGEST_TOKEN. ${fix}`)];
  try {
    const { plan, edits } = prepareInstall({ setup, connection: { ...saved, team }, project, replaceExport, command });
    const changed = edits.filter(({ current, next }) => current !== next).map(({ path }) => path);
    if (changed.length > 0)
      return [about.fail(`Turntree's settings in ${changed.join(' and ')} are missing or out of date. ${fix}`)];
    const findings = plan.problems.map(about.fail);
    if (findings.length === 0) findings.push(about.ok(`Its settings${where} are in place, with ${capture} capture.`));
    findings.push(...plan.warnings.map(about.warn));
    const heard = lastHeard?.[setup.id];
    if (heard) findings.push(about.ok(`Last heard from at ${new Date(heard).toLocaleString()}.`));
    else if (lastHeard)
      findings.push(about.warn(['Not heard from yet. Restart it and send a prompt.', ...plan.steps].join(' ')));
    return findings;
  } catch (error) {
    return [about.fail(`${messageOf(error)} Repair the file.`)];
  }
}

const WEEK_MS = 7 * 24 * 3600_000;

export async function checkSpool(connection: Connection, collectorAccepts: boolean): Promise<Finding[]> {
  const about = findingsAbout('Spool');
  const spool = Spool.of(connection.endpoint);
  const before = spool.waiting().length;
  if (collectorAccepts) await deliverSpool(connection);
  const left = spool.waiting().length;
  const findings = [
    left > 0
      ? about.warn(
          `Hooks waiting in ${spool.folder}: ${left}. They are sent with the next hook that the collector accepts.`,
        )
      : about.ok(before > 0 ? `Empty, after delivering the hooks that waited: ${before}.` : 'Empty.'),
  ];
  const overflowed = spool.overflowedAt() ?? 0;
  if (Date.now() - overflowed < WEEK_MS) {
    const time = new Date(overflowed).toLocaleString();
    findings.push(
      about.warn(
        `It was full at ${time}, and its oldest hooks were dropped. \`turntree import\` brings those sessions in; \`turntree service install\` keeps a collector running.`,
      ),
    );
  }
  return findings;
}
