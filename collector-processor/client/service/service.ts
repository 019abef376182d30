import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { UserError } from '../../user-error';
import { writeAtomically } from '../files';
import { ownCommand, temporaryPlaceNote } from '../own-command';
import { launchd, systemd, type Manager } from './definitions';

export interface ServiceOptions {
  port: number;
  grpcPort: number;
  host: string;
  dataDir: string;
}

/** The service gets these options, and every `TURNTREE_*` variable that is set now. */
export function installService({ port, grpcPort, host, dataDir }: ServiceOptions): void {
  const manager = managerOfThisSystem();
  const home = homedir();
  const file = manager.file(home);
  const flags = [
    '--port',
    String(port),
    '--grpc-port',
    String(grpcPort),
    '--host',
    host,
    '--data-dir',
    resolve(dataDir),
  ];
  const variables = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^TURNTREE_\w+$/.test(name)),
  ) as Record<string, string>;

  if (existsSync(file)) run(manager.stop);
  writeAtomically(file, manager.definition({ command: [...ownCommand(), 'serve', ...flags], variables, home }), 0o600);
  for (const command of manager.start(file)) {
    const failure = run(command);
    if (!failure) continue;
    throw new UserError(
      `${file} is written, but \`${command.join(' ')}\` failed: ${failure}. Run this again in a login session, or start \`turntree serve\` yourself.`,
    );
  }
  console.log(
    `The collector now starts when you log in (${file}).\n  Its log: ${manager.logs}\n  Check it with: turntree doctor`,
  );
  const note = temporaryPlaceNote();
  if (note) console.log(note);
}

export function uninstallService(): void {
  const manager = managerOfThisSystem();
  const file = manager.file(homedir());
  if (!existsSync(file)) return console.log('The service is not installed.');
  const failure = run(manager.stop);
  rmSync(file);
  console.log(`Removed ${file}. The data folder is kept.`);
  if (failure)
    console.log(`The collector may still be running, because \`${manager.stop.join(' ')}\` failed: ${failure}.`);
}

function managerOfThisSystem(): Manager {
  if (process.platform === 'linux') return systemd;
  if (process.platform === 'darwin') return launchd;
  throw new UserError('A service needs systemd or launchd. On Windows, install it inside WSL.');
}

/** Gives the cause of a failure. */
function run([program, ...args]: string[]): string | undefined {
  const { status, error, stderr } = spawnSync(program!, args, { encoding: 'utf8', timeout: 60_000 });
  return status === 0 ? undefined : (error?.message ?? (stderr.trim() || `exit code ${status}`));
}
