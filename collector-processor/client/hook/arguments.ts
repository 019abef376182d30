import { hookById } from '../../vendors/hook-registry';
import type { Hook } from '../../vendors/hook';
import { resolveConnection, type Connection } from '../connection';

/** The words after the program: `hook <vendor> --endpoint …`. The token is never among them. */
export function hookArguments(vendor: string, { endpoint, capture, team }: Connection): string[] {
  return ['hook', vendor, '--endpoint', endpoint, '--capture', capture, ...(team ? ['--team', team] : [])];
}

export function hookOfCommand(command: string[]): Hook | undefined {
  return command.slice(3).map(hookById).find(Boolean);
}

export function connectionOfCommand(command: string[], vendor: string): Connection {
  const option = (name: string): string | undefined => {
    const at = command.findIndex((word) => word === name || word.startsWith(`${name}=`));
    return at < 0 ? undefined : command[at] === name ? command[at + 1] : command[at]!.slice(name.length + 1);
  };
  const capture = option('--capture') ?? (process.env.TURNTREE_CAPTURE || undefined);
  return resolveConnection({
    vendor,
    endpoint: option('--endpoint'),
    team: option('--team'),
    // A mistyped choice must not send content.
    capture: capture === undefined || capture === 'full' ? capture : 'minimal',
  });
}
