import { InvalidArgumentError, type Command } from 'commander';
import type { Retention } from '../upkeep/upkeep';
import { flag } from './flags';

export type UpkeepOptions = Retention;

const UNIT_MS = { h: 3_600_000, d: 86_400_000, w: 7 * 86_400_000, y: 365 * 86_400_000 };

function duration(text: string): number {
  const [, count, unit] = /^(\d{1,5}) ?([hdwy])$/.exec(text.trim().toLowerCase()) ?? [];
  if (!Number(count)) throw new InvalidArgumentError('Give hours, days, weeks or years, such as 12h, 30d, 8w or 1y.');
  return Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS];
}

export function addUpkeepOptions(command: Command): Command {
  return command
    .addOption(
      flag('--retention <age>', 'delete sessions that have been idle this long, such as 1y').argParser(duration),
    )
    .addOption(
      flag('--text-retention <age>', 'drop their texts and raw records sooner, and keep trees and sums').argParser(
        duration,
      ),
    );
}
