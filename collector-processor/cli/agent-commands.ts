import { text } from 'node:stream/consumers';
import { Option, type Command } from 'commander';
import { DEFAULT_ENDPOINT } from '../client/connection';
import type { DoctorOptions } from '../client/doctor/doctor';
import type { InstallOptions } from '../client/install/install';
import { installService, uninstallService } from '../client/service/service';
import { UserError } from '../user-error';
import { SETUPS } from '../vendors/setup-registry';
import { dataDirFlag, flag } from './flags';
import { addListenOptions } from './serve-options';

const VENDORS = SETUPS.map(({ id }) => id).join(', ');

const endpointFlag = (): Option =>
  flag('--endpoint <url>', `the collector (default: the last one installed, or ${DEFAULT_ENDPOINT})`);
const captureFlag = (): Option =>
  flag(
    '--capture <level>',
    'minimal sends no prompt, reply, tool argument or output (default: full only for a collector on this machine)',
  ).choices(['minimal', 'full']);

function addFileOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--scope <scope>', "your own settings, or this project's")
        .choices(['user', 'project'])
        .default('user'),
    )
    .option('--dry-run', 'show a diff and write nothing');
}

async function tokenFromStdin(): Promise<string> {
  const token = (await text(process.stdin)).trim();
  if (!token) throw new UserError('--token-stdin was given, but the input is empty.');
  return token;
}

function exitWith(succeeded: boolean): void {
  if (!succeeded) process.exitCode = 1;
}

export function addAgentCommands(program: Command): void {
  addFileOptions(
    program.command('install').description("connect a coding agent: turn on its export and add Turntree's hooks"),
  )
    .argument('[vendor]', `${VENDORS} (default: all that are found)`)
    .addOption(endpointFlag())
    .addOption(captureFlag())
    .addOption(flag('--team <name>', 'the team to file your turns under'))
    .option('--user <name>', 'the name to file your turns under (default: your account name)')
    .option('--token-stdin', 'read the ingest token from standard input, not from TURNTREE_INGEST_TOKEN')
    .option('--replace-export', 'take over an OTLP export that goes to another collector')
    .action(async (vendor: string | undefined, { tokenStdin, ...options }: InstallOptions & { tokenStdin?: true }) => {
      const { install } = await import('../client/install/install');
      exitWith(install({ ...options, vendor, token: tokenStdin && (await tokenFromStdin()) }));
    });

  addFileOptions(program.command('uninstall').description('remove what install added'))
    .argument('[vendor]', `${VENDORS} (default: all)`)
    .action(async (vendor: string | undefined, options: InstallOptions) => {
      exitWith((await import('../client/install/install')).uninstall({ ...options, vendor }));
    });

  // Listed for the help alone: main.ts runs the hook before any of this is loaded.
  program
    .command('hook')
    .description('send one hook event from standard input; the agents run this')
    .argument('<vendor>', VENDORS)
    .addOption(endpointFlag())
    .addOption(captureFlag());

  program
    .command('doctor')
    .description('check each link from the agents to the collector, and name the fix for each fault')
    .addOption(endpointFlag())
    .addOption(dataDirFlag())
    .action(async (options: DoctorOptions) =>
      exitWith(await (await import('../client/doctor/doctor')).doctor(options)),
    );

  const service = program.command('service').description('keep the collector running, with systemd or launchd');
  addListenOptions(service.command('install').description('start the collector now and at each login'))
    .addOption(dataDirFlag())
    .action(installService);
  service.command('uninstall').description('stop the collector, and keep its data').action(uninstallService);
}
