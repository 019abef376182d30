// The editor of jsonc-parser reformats the lines around an edit and moves their comments, so only its parser is used.
import { createScanner, getNodeValue, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import type { Json } from '../../../schema/json';
import type { SettingPath } from '../../vendors/setup';
import type { Format } from './settings';
import { indentAt, splice } from './text-edits';

export const jsonFormat: Format = { parse, set, remove };

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return tree;
  const cause = printParseErrorCode(first.error)
    .replace(/(?<=.)[A-Z]/g, ' $&')
    .toLowerCase();
  throw new Error(`it is not valid JSON (${cause} on line ${text.slice(0, first.offset).split('\n').length})`);
}

function parse(text: string): Json | undefined {
  const tree = treeOf(text);
  return tree && (getNodeValue(tree) as Json);
}

const endOf = (node: Node): number => node.offset + node.length;

/** Of a key that is there twice, the last counts, as it does for the agents. */
function childOf(node: Node, key: string | number): Node | undefined {
  if (typeof key === 'number') return node.children?.[key];
  return node.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}

/** Where the comma after a member is, if it has one. */
function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function set(text: string, path: SettingPath, value: Json, eol: string): string {
  let node = treeOf(text);
  if (!node) return set(`${text}${/(^|\n)$/.test(text) ? '' : eol}{}${eol}`, path, value, eol);
  const unit = (node.children?.[0] && indentAt(text, node.children[0].offset)) || '  ';
  const print: Print = (item, indent) =>
    indent === undefined ? JSON.stringify(item) : JSON.stringify(item, null, unit).replaceAll('\n', eol + indent);

  let depth = 0;
  for (let child; depth < path.length && (child = childOf(node, path[depth]!)); depth++) node = child;
  const nest = (keys: SettingPath): Json =>
    keys.reduceRight<Json>((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);
  if (depth === path.length || node.type === 'null') {
    return splice(text, node.offset, endOf(node), print(nest(path.slice(depth)), indentAt(text, node.offset)));
  }
  const key = path[depth]!;
  const member = (indent?: string): string =>
    (typeof key === 'number' ? '' : `${JSON.stringify(key)}: `) + print(nest(path.slice(depth + 1)), indent);
  return append(text, node, member, eol, unit);
}

/** With no indent, on one line. */
type Print = (value: Json, indent: string | undefined) => string;

function append(text: string, container: Node, member: (indent?: string) => string, eol: string, unit: string): string {
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  // After any comments, so that each stays with its line.
  const at = text.slice(0, close).trimEnd().length;
  const outer = indentAt(text, container.offset);
  const indent = last ? indentAt(text, last.offset) : outer + unit;
  const isOneLine = !text.slice(container.offset, close).includes('\n');
  const addition = last && isOneLine ? ` ${member()}` : eol + indent + member(indent);
  if (!last) return splice(text, at, isOneLine ? close : at, addition + (isOneLine ? eol + outer : ''));
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${addition},`);
  return splice(splice(text, at, at, addition), endOf(last), endOf(last), ',');
}

function remove(text: string, path: SettingPath): string {
  const value = path.reduce<Node>((node, key) => childOf(node, key)!, treeOf(text)!);
  const member = value.parent!.type === 'property' ? value.parent! : value;
  const container = member.parent!;
  const comma = commaAfter(text, member);
  let rest = comma === undefined ? text : splice(text, comma, comma + 1, '');

  // A member that ends its line takes the line break before it along.
  const endsLine = /^[ \t]*\r?\n/.test(rest.slice(endOf(member)));
  const before = rest.slice(0, member.offset);
  const start = endsLine ? before.trimEnd().length : before.length - (before.endsWith(', ') ? 1 : 0);
  rest = splice(rest, start, endOf(member), '');

  const previous = container.children!.at(-2);
  if (previous && comma === undefined) {
    const dangling = commaAfter(text, previous)!;
    return splice(rest, dangling, dangling + 1, '');
  }
  const close = endOf(container) - 1 - (text.length - rest.length);
  return rest.slice(container.offset + 1, close).trim() === '' ? splice(rest, container.offset + 1, close, '') : rest;
}
