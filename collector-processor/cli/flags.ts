import { InvalidArgumentError, Option } from 'commander';
import { defaultDataDir } from '../data-folder';

/** Every flag can also be set by its variable: `--data-dir` by TURNTREE_DATA_DIR. */
export function flag(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`TURNTREE_${option.name().toUpperCase().replaceAll('-', '_')}`);
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text.trim()) || Number(text) < min || Number(text) > max)
      throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
    return Number(text);
  };
}

export function dataDirFlag(): Option {
  return flag('--data-dir <folder>', 'where the store, the queue and the tokens are kept').default(defaultDataDir());
}
