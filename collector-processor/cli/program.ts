import { Command } from 'commander';
import { VERSION } from '../package';
import { UserError } from '../user-error';
import { addAgentCommands } from './agent-commands';
import { addDemoCommand } from './demo';
import { addPluginZipCommand } from './plugin-zip';
import { addReadingCommands } from './reading-commands';
import { addServeCommand } from './serve';
import { addUpkeepCommands } from './upkeep-commands';

export async function runProgram(): Promise<void> {
  const program = new Command('turntree')
    .description('Shows each turn of a coding agent as one tree, with exact sums.')
    .version(VERSION);
  addServeCommand(program);
  addDemoCommand(program);
  addAgentCommands(program);
  addReadingCommands(program);
  addUpkeepCommands(program);
  addPluginZipCommand(program);
  try {
    await program.parseAsync();
  } catch (error) {
    console.error(error instanceof UserError ? `turntree: ${error.message}` : error);
    process.exit(1);
  }
}
