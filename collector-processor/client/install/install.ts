import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { messageOf, UserError } from '../../user-error';
import type { Setup } from '../../vendors/setup';
import { SETUPS } from '../../vendors/setup-registry';
import {
  forgetConnections,
  isLoopback,
  resolveConnection,
  saveConnection,
  type ConnectionOptions,
} from '../connection';
import { clientPath } from '../files';
import { temporaryPlaceNote } from '../own-command';
import { projectRoot } from '../repository';
import { checkWritable, removeEmptyFolders, writeEdits } from './disk';
import { prepareInstall, prepareUninstall, thisMachine } from './prepare';
import { findReceipt, readReceipts, saveReceipt } from './receipts';
import { reportEdits, reportPlan } from './report';

export interface InstallOptions extends ConnectionOptions {
  scope: 'user' | 'project';
  dryRun?: boolean;
  replaceExport?: boolean;
}

/** Connects one vendor, or all that are on this machine. False if any could not be connected. */
export function install(options: InstallOptions): boolean {
  const setups = options.vendor ? [setupById(options.vendor)] : SETUPS.filter(isPresent);
  if (setups.length === 0) throw new UserError(`No coding agent was found. Name one: ${vendorNames()}.`);
  checkValues(options);
  const project = projectOf(options);

  const succeeded = forEachVendor(setups, (setup) => installOne(setup, project, options));
  const closing = options.dryRun
    ? 'Nothing was written.'
    : succeeded && 'Restart any agent that is running, then check with `turntree doctor`.';
  for (const line of [temporaryPlaceNote(), closing]) if (line) console.log(line);
  return succeeded;
}

function installOne(setup: Setup, project: string | undefined, options: InstallOptions): void {
  const other = readReceipts().find(
    (receipt) =>
      receipt.vendor === setup.id && !receipt.project !== !project && existsSync(receipt.project ?? homedir()),
  );
  if (other) {
    // Both sets of hooks would run, and the `minimal` of one could not hold back the `full` of the other.
    const command = `turntree uninstall ${setup.id}${other.project ? ' --scope project' : ''}`;
    throw new UserError(
      `It is already connected ${other.project ? `in ${other.project}` : 'for every project'}. Run \`${command}\` ${other.project ? 'there ' : ''}first.`,
    );
  }
  // Installing again keeps the earlier choices, unless the collector is another one.
  const earlier = findReceipt(setup.id, project);
  const endpoint = resolveConnection({ endpoint: options.endpoint ?? earlier?.endpoint }).endpoint;
  const kept = earlier?.endpoint === endpoint ? { capture: earlier.capture, team: earlier.team } : {};
  const connection = resolveConnection({ ...kept, ...options, endpoint, vendor: setup.id });
  const replaceExport = options.replaceExport ?? earlier?.replaceExport ?? false;
  const { plan, edits, receipt } = prepareInstall({ setup, connection, project, replaceExport });
  checkWritable(edits);
  if (!options.dryRun) {
    saveConnection(connection, setup.id, project !== undefined);
    writeEdits(edits);
    saveReceipt(receipt);
  }
  console.log(
    `${setup.label} ${options.dryRun ? 'would send' : 'sends'} to ${endpoint}, with ${CAPTURE_WORDS[connection.capture]}.`,
  );
  reportEdits(edits, options.dryRun, connection.token);
  if (project)
    plan.notes.push("The project's files now name paths on this machine. Keep those lines out of version control.");
  if (endpoint.startsWith('http:') && !isLoopback(endpoint))
    plan.warnings.push('The endpoint is not https, so the network can read all that is sent.');
  reportPlan(plan);
}

export function uninstall(options: InstallOptions): boolean {
  const project = projectOf(options);
  const setups = options.vendor ? [setupById(options.vendor)] : SETUPS;
  let found = false;
  const succeeded = forEachVendor(setups, (setup) => {
    const receipt = findReceipt(setup.id, project);
    const connection = resolveConnection({ endpoint: receipt?.endpoint });
    const edits = prepareUninstall({ setup, connection, project, replaceExport: false });
    const changed = edits.filter(({ current, next }) => current !== next);
    if (!receipt && changed.length === 0) return;
    found = true;
    checkWritable(changed);
    if (!options.dryRun) {
      writeEdits(changed);
      if (receipt) saveReceipt({ ...receipt, files: [] });
    }
    console.log(`${setup.label} ${options.dryRun ? 'would be' : 'is'} disconnected.`);
    reportEdits(changed, options.dryRun, connection.token);
    if (!receipt) console.log('  Note: There is no record of this install, so any OTLP settings are left as they are.');
  });
  if (!found && succeeded) console.log(`Nothing to remove with --scope ${options.scope}.`);
  if (found && !options.dryRun && readReceipts().length === 0) {
    forgetConnections();
    removeEmptyFolders(clientPath(), dirname(clientPath()));
    if (existsSync(clientPath('spool')))
      console.log(`Hooks that were never delivered, if any, are in ${clientPath('spool')}.`);
  }
  return succeeded;
}

const CAPTURE_WORDS = {
  full: 'full capture (prompts, replies, tool arguments and output)',
  minimal: 'minimal capture (no prompts, replies, tool arguments or output)',
};

const vendorNames = (): string => SETUPS.map(({ id }) => id).join(', ');

export function setupById(id: string): Setup {
  const setup = SETUPS.find((setup) => setup.id === id);
  if (!setup) throw new UserError(`"${id}" is not a vendor. Choose from: ${vendorNames()}.`);
  return setup;
}

export function isPresent({ folder, program }: Setup): boolean {
  const names = process.platform === 'win32' ? [`${program}.exe`, `${program}.cmd`] : [program];
  const places = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return [folder(thisMachine()), ...places.flatMap((place) => names.map((name) => join(place, name)))].some(existsSync);
}

/** These go into headers and command lines. */
function checkValues(options: InstallOptions): void {
  const { token, team } = resolveConnection(options);
  if (token !== undefined && /[^!-~]|[,"\\]/.test(token)) {
    throw new UserError('The ingest token must be one word of printable ASCII, with no comma, quote or backslash.');
  }
  if (team !== undefined && /^-|\p{Cc}/u.test(team))
    throw new UserError('A team name must be one line, and not start with a dash.');
}

function projectOf({ scope }: InstallOptions): string | undefined {
  if (scope === 'user') return undefined;
  const root = [projectRoot(process.cwd()), process.cwd()].find((folder) => folder && folder !== homedir());
  if (!root) throw new UserError('The home folder is no project. Run this inside one, or use --scope user.');
  return root;
}

/** One vendor's failure does not stop the others. */
function forEachVendor(setups: readonly Setup[], action: (setup: Setup) => void): boolean {
  let succeeded = true;
  for (const setup of setups) {
    try {
      action(setup);
    } catch (error) {
      console.error(`${setup.label}: ${messageOf(error)}`);
      succeeded = false;
    }
  }
  return succeeded;
}
