// All five agents with command hooks list them under `hooks.<event>`, bare or in groups.
import type { Json, JsonObject } from '../../schema/json';
import { asArray, asObject } from '../record/values';
import type { Change, SettingPath, Target } from './setup';

export function addHooks(events: readonly string[], entry: (event: string) => JsonObject): Change[] {
  return events.map((event) => ({ path: ['hooks', event], add: entry(event) }));
}

/** Turntree's hooks, whoever wrote them, last first so that each can be removed without moving the rest. */
export function findOwnHooks(settings: JsonObject, vendor: string): SettingPath[] {
  const pattern = new RegExp(`turntree(\\.js)?['"]? hook ${vendor}\\b`);
  const isOwn = (hook: Json): boolean => {
    const { command, args } = asObject(hook) ?? {};
    return typeof command === 'string' && pattern.test([command, asArray(args)?.join(' ')].join(' '));
  };
  const search = (list: Json | undefined, path: SettingPath): SettingPath[] =>
    (asArray(list) ?? []).flatMap((item, i) => {
      const group = asArray(asObject(item)?.hooks);
      if (isOwn(item) || (group?.length && group.every(isOwn))) return [[...path, i]];
      return search(group, [...path, i, 'hooks']);
    });
  return Object.entries(asObject(settings.hooks) ?? {})
    .flatMap(([event, list]) => search(list, ['hooks', event]))
    .reverse();
}

/** `$''` keeps a dollar sign from agents that expand `$NAME` in their settings, even inside quotes. */
export function posixWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`).replaceAll('$', () => "$''")}'`;
}

export function powerShellString(text: string): string {
  return `'${text.replace(/['‘-‛]/g, '$&$&')}'`;
}

const powerShellWord = (word: string): string => (/^[\w:./-]+$/.test(word) ? word : powerShellString(word));

/** On Windows the agents use PowerShell, which runs a quoted program only after `&`. */
export function commandLine({ command, platform }: Target): string {
  if (platform !== 'win32') return command.map(posixWord).join(' ');
  const line = command.map(powerShellWord).join(' ');
  return line.startsWith("'") ? `& ${line}` : line;
}

/** Stays silent even if Node.js or Turntree has since been removed. */
export function quietCommandLine(target: Target): string {
  return target.platform === 'win32' ? commandLine(target) : `${commandLine(target)} 2>/dev/null || true`;
}
