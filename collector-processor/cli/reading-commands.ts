import { Argument, type Option, type Command } from 'commander';
import { importHistory, type ImportOptions } from '../client/import/import';
import { openViewer } from '../client/open';
import { showTurn } from '../client/show/show';
import type { ViewerOptions } from '../client/viewer';
import { HISTORY_READERS } from '../vendors/history-readers';
import { dataDirFlag, flag } from './flags';

const endpointFlag = (): Option => flag('--endpoint <url>', "the collector's address");

export function addReadingCommands(program: Command): void {
  program
    .command('import')
    .description("send the agents' past sessions to the collector")
    .addArgument(new Argument('[vendors...]', 'only these').choices(HISTORY_READERS.map(({ vendor }) => vendor)))
    .addOption(endpointFlag())
    .addOption(
      flag('--capture <what>', 'minimal sends no text; it is the default for a collector on another machine').choices([
        'minimal',
        'full',
      ]),
    )
    .addOption(flag('--team <name>', 'the team that the turns count toward'))

    .option('--again', 'also send what this store has had before')
    .action(async (vendors: string[], options: ImportOptions) => {
      const readers = HISTORY_READERS.filter(({ vendor }) => !vendors.length || vendors.includes(vendor));
      if (!(await importHistory(readers, options))) process.exitCode = 1;
    });

  program
    .command('open')
    .description('open the viewer in the browser, signed in')
    .addOption(endpointFlag())
    .addOption(dataDirFlag())
    .action(async (options: ViewerOptions) => console.log(await openViewer(options)));

  program
    .command('show')
    .description("print a turn's tree and sums")
    .argument('[turn]', "the turn's id, a link to its page, or `last`", 'last')
    .addOption(endpointFlag())
    .addOption(dataDirFlag())
    .option('--json', 'print the turn as the API gives it')
    .action(async (turn: string, options: ViewerOptions & { json?: boolean }) => {
      // A pager or `head` may stop reading early.
      process.stdout.on('error', () => {});
      console.log(await showTurn(turn, options));
    });
}
