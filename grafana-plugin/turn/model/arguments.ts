import { parse } from 'jsonc-parser';
import { EXCERPT_LENGTH } from '../../../schema/api';

/** The arguments that best say what a call did, most telling first. */
const TELLING_ARGUMENTS = [
  'command',
  'cmd',
  'command_line',
  'pattern',
  'query',
  'url',
  'file_path',
  'filePath',
  'path',
  'description',
  'task_name',
  'prompt',
];

/** A tool's arguments as a value. Input that is not JSON stays text, and JSON that was cut gives what is left of it. */
export function parseArguments(input: string): unknown {
  if (!/^\s*[[{]/.test(input)) return input;
  try {
    return JSON.parse(input);
  } catch {
    return input.length >= EXCERPT_LENGTH - 1 && input.startsWith('{"') ? parseCut(input) : input;
  }
}

function parseCut(input: string): unknown {
  try {
    return parse(input.slice(0, EXCERPT_LENGTH));
  } catch {
    return input;
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function asWords(value: unknown): string | undefined {
  if (Array.isArray(value) && value.every((word) => typeof word === 'string')) return value.join(' ');
  return typeof value === 'string' ? value : undefined;
}

/** The part of a tool's input that tells most: `npm test` for a shell call, the path for a read. */
export function tellingArgument(input: string): string {
  const values = parseArguments(input);
  if (!isObject(values)) return asWords(values) ?? input;
  const candidates = [...TELLING_ARGUMENTS.map((name) => values[name]), ...Object.values(values)];
  return candidates.map(asWords).find(Boolean) ?? (Object.keys(values).length ? input : '');
}
