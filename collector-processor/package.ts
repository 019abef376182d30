import { dirname, join } from 'node:path';
import { version } from '../package.json';

export const VERSION: string = version;

/** A file that ships in the package, from the sources and from the built bundle alike. */
export function packagePath(...parts: string[]): string {
  return join(dirname(require.resolve('turntree/package.json')), ...parts);
}
