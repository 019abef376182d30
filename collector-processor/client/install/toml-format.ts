// Edits a table (`[otel]`) or one key of it, in whichever of TOML's spellings the user wrote it.
import { getStaticTOMLValue, ParseError, parseTOML, type AST } from 'toml-eslint-parser';
import type { Json } from '../../../schema/json';
import { asObject } from '../../record/values';
import type { SettingPath } from '../../vendors/setup';
import type { Format } from './settings';
import { indentAt, lineEnd, lineStart, splice } from './text-edits';

export const tomlFormat: Format = { parse, set, remove };

/** A `[header]`, or a `key = value` line, with its whole path. */
interface Statement {
  path: SettingPath;
  range: [number, number];
  /** Only on a `key = value` line. */
  value?: AST.TOMLContentNode;
  isTopLevel: boolean;
}

function treeOf(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: '1.1' });
  } catch (error) {
    throw error instanceof ParseError
      ? new Error(`it is not valid TOML (${error.message} on line ${error.lineNumber})`)
      : error;
  }
}

function parse(text: string): Json {
  return getStaticTOMLValue(treeOf(text)) as Json;
}

function statementsOf(text: string): Statement[] {
  const pair = (table: SettingPath, { key, range, value }: AST.TOMLKeyValue): Statement => ({
    path: [...table, ...getStaticTOMLValue(key)],
    range,
    value,
    isTopLevel: table.length === 0,
  });
  return treeOf(text).body[0].body.flatMap((node): Statement[] => {
    if (node.type === 'TOMLKeyValue') return [pair([], node)];
    const header: Statement = { path: node.resolvedKey, range: [node.range[0], node.key.range[1]], isTopLevel: false };
    return [header, ...node.body.map((line) => pair(node.resolvedKey, line))];
  });
}

const startsWith = (path: SettingPath, prefix: SettingPath): boolean => prefix.every((key, i) => path[i] === key);
const keyText = (key: string | number): string => (/^[\w-]+$/.test(String(key)) ? String(key) : JSON.stringify(key));

/** TOML writes strings, numbers and booleans as JSON does. */
function inline(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  const table = asObject(value);
  if (!table) return JSON.stringify(value);
  const pairs = Object.entries(table).filter(([, item]) => item !== undefined);
  return `{ ${pairs.map(([key, item]) => `${keyText(key)} = ${inline(item)}`).join(', ')} }`;
}

/** Rewrites the one line that holds the path: `key = …` itself, or `table = { key = … }`. */
function rewrite(text: string, path: SettingPath, value: Json | undefined): string | undefined {
  const line = statementsOf(text).find((item) => item.value && startsWith(path, item.path));
  if (!line?.value) return undefined;
  const isInside = line.path.length < path.length;
  if (!isInside && value === undefined) return undefined;
  const whole = isInside ? { ...asObject(getStaticTOMLValue(line.value)), [path.at(-1)!]: value } : value;
  return splice(text, ...line.value.range, inline(whole));
}

function set(original: string, path: SettingPath, value: Json, eol: string): string {
  const rewritten = rewrite(original, path, value);
  if (rewritten !== undefined) return rewritten;

  const text = remove(original, path);
  const [table, key] = path as [string, string];
  const pair = `${keyText(key)} = ${inline(value)}`;
  const statements = statementsOf(text);
  const insertAfter = ({ range }: Statement, line: string): string => {
    const at = lineEnd(text, range[1]);
    return splice(text, at, at, eol + indentAt(text, range[0]) + line);
  };
  const header = statements.findIndex((item) => !item.value && item.path.length === 1 && item.path[0] === table);
  if (header >= 0) {
    const next = statements.findIndex((item, i) => i > header && !item.value);
    return insertAfter(statements.at(next < 0 ? -1 : next - 1)!, pair);
  }
  const dotted = statements.findLast((item) => item.isTopLevel && item.path[0] === table);
  if (dotted) return insertAfter(dotted, `${keyText(table)}.${pair}`);
  const gap = text === '' ? '' : text.endsWith('\n') ? eol : eol + eol;
  return `${text}${gap}[${keyText(table)}]${eol}${pair}${eol}`;
}

function remove(text: string, path: SettingPath): string {
  return (
    rewrite(text, path, undefined) ??
    statementsOf(text)
      .filter((item) => startsWith(item.path, path))
      .reduceRight(removeLine, text)
  );
}

/** A header takes the empty line before it along. A comment after a value stays. */
function removeLine(text: string, { range, value }: Statement): string {
  const [start, end] = [lineStart(text, range[0]), lineEnd(text, range[1])];
  const comment = /#.*/.exec(text.slice(range[1], end))?.[0];
  if (comment) return splice(text, range[0], end, comment);
  const before = value ? text.slice(0, start) : text.slice(0, start).replace(/(?<=\n)\r?\n$/, '');
  return before + text.slice(end).replace(/^\r?\n/, '');
}
