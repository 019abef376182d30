// Works out what connecting or disconnecting one vendor would change. It writes nothing.
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { packagePath } from '../../package';
import { UserError } from '../../user-error';
import { CONTEXT_ATTRIBUTES } from '../../vendors/context';
import type { Machine, Plan, Setup, Target } from '../../vendors/setup';
import type { Connection } from '../connection';
import { clientPath, ifExists } from '../files';
import { hookArguments } from '../hook/arguments';
import { ownCommand } from '../own-command';
import { projectRoot } from '../repository';
import { modeOf, readSettingsText, topMissingFolder, type Edit } from './disk';
import { applyPlan, isInPlace, isOwnFile, removeOwnHooks, revert } from './file-edits';
import { findReceipt, type FileReceipt, type Receipt } from './receipts';
import { Settings } from './settings';

export interface Request {
  setup: Setup;
  connection: Connection;
  project?: string;
  replaceExport: boolean;
  /** By default, this installation of Turntree. */
  command?: string[];
}

export interface Prepared {
  plan: Plan;
  edits: Edit[];
  receipt: Receipt;
}

export function thisMachine(): Machine {
  return { home: homedir(), env: process.env, platform: process.platform };
}

/** An install over an earlier one starts from the files as they would be without it. */
export function prepareInstall(request: Request): Prepared {
  const { setup, connection, project, replaceExport } = request;
  const earlier = findReceipt(setup.id, project)?.files ?? [];
  const target = targetOf(request, earlier);
  const plan = setup.plan(target);
  const edits = new Map(earlier.map((file) => [file.plan.path, undo(setup.id, file)]));
  const files: FileReceipt[] = [];

  for (const filePlan of plan.files.filter((file) => 'text' in file || file.changes.length > 0)) {
    const { path } = filePlan;
    const old = earlier.find((file) => file.plan.path === path);
    const current = readSettingsText(path);
    if (old && JSON.stringify(old.plan) === JSON.stringify(filePlan) && isInPlace(filePlan, current)) {
      files.push(old);
      edits.set(path, { path, current, next: current });
      continue;
    }
    const receipt = applyPlan(setup.id, filePlan, old ? edits.get(path)!.next : current);
    const isSecret = connection.token !== undefined && JSON.stringify(filePlan).includes('Bearer ');
    if (isSecret) refuseIfInRepository(path);
    const mode = old?.mode ?? modeOf(path);
    files.push({
      ...receipt,
      mode: isSecret ? mode : undefined,
      madeFolder: old?.madeFolder ?? topMissingFolder(path),
    });
    edits.set(path, { path, current, next: receipt.after, mode: isSecret ? 0o600 : old?.mode });
  }
  const { endpoint, capture, team } = connection;
  const receipt = { vendor: setup.id, project, endpoint, capture, team, replaceExport, command: target.command, files };
  return { plan, edits: [...edits.values()], receipt };
}

/** With no receipt, as for settings copied from another machine, only our hooks and our own files can be told from the user's. */
export function prepareUninstall(request: Request): Edit[] {
  const { id } = request.setup;
  const receipt = findReceipt(id, request.project);
  if (receipt) return receipt.files.map((file) => undo(id, file));
  return request.setup.plan(targetOf(request, [])).files.map((file) => {
    const { path } = file;
    const current = readSettingsText(path);
    if (current === undefined) return { path, current, next: current };
    if ('text' in file) return { path, current, next: isOwnFile(current) ? undefined : current };
    const settings = new Settings(path, current);
    removeOwnHooks(settings, id);
    return { path, current, next: settings.text };
  });
}

/** Settings are often links into a repository of dotfiles, from where the token would be pushed. */
function refuseIfInRepository(path: string): void {
  const real = ifExists(() => realpathSync(path));
  const root = real && projectRoot(real);
  if (!root || root === ifExists(() => realpathSync(projectRoot(homedir()) ?? homedir()))) return;
  throw new UserError(
    `${path} is left as it is: it would hold the ingest token, and it lies in the Git repository ${root}. Move it out of the repository, and install again.`,
  );
}

function undo(vendor: string, file: FileReceipt): Edit {
  const { path } = file.plan;
  const current = readSettingsText(path);
  return { path, current, next: revert(vendor, file, current), mode: file.mode, madeFolder: file.madeFolder };
}

function targetOf({ setup, connection, project, replaceExport, command }: Request, earlier: FileReceipt[]): Target {
  const { endpoint, token, capture, user, team } = connection;
  return {
    ...thisMachine(),
    project,
    endpoint,
    token,
    replaceExport,
    sendsContent: capture === 'full',
    attributes: {
      ...(user && { [CONTEXT_ATTRIBUTES.user[0]]: user }),
      ...(team && { [CONTEXT_ATTRIBUTES.team[0]]: team }),
    },
    command: command ?? [...ownCommand(), ...hookArguments(setup.id, connection)],
    pluginModule: packagePath('dist', 'plugin.js'),
    privateFolder: project
      ? clientPath('projects', project.replace(/[^\p{L}\p{N}]+/gu, '-').replace(/^-/, ''))
      : clientPath(),
    exists: existsSync,
    read: (path) => {
      const old = earlier.find((file) => file.plan.path === path);
      return new Settings(path, old ? undo(setup.id, old).next : readSettingsText(path)).value;
    },
  };
}
