import type { Command } from 'commander';

export function addReadingCommands(program: Command): void {
  void program;
}
