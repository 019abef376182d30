// ClickHouse's TabSeparated format: the cheapest way in for both drivers.

export type Cell = string | number | boolean | null | readonly string[] | readonly number[];

const ESCAPES: Record<string, string> = {
  '\\': '\\\\',
  '\t': '\\t',
  '\n': '\\n',
  '\r': '\\r',
  '\0': '\\0',
  "'": "\\'",
};
const UNESCAPES: Record<string, string> = { b: '\b', f: '\f', t: '\t', n: '\n', r: '\r', 0: '\0' };
const SPECIAL = /[\\\t\n\r\0]/;
const ALL_SPECIAL = /[\\\t\n\r\0]/g;
const ALL_SPECIAL_IN_QUOTES = /[\\\t\n\r\0']/g;

const escapeOne = (character: string): string => ESCAPES[character]!;

export function escapeText(text: string): string {
  return SPECIAL.test(text) ? text.replace(ALL_SPECIAL, escapeOne) : text;
}

/** JSON has no raw control characters, which leaves one thing to escape. */
export function escapeJson(json: string): string {
  return json.includes('\\') ? json.replaceAll('\\', '\\\\') : json;
}

export function unescapeText(cell: string): string {
  return cell.replace(/\\(.)/g, (_, character: string) => UNESCAPES[character] ?? character);
}

export function quoted(text: string): string {
  return `'${text.replace(ALL_SPECIAL_IN_QUOTES, escapeOne)}'`;
}

export function formatCell(cell: Cell): string {
  if (typeof cell === 'string') return escapeText(cell);
  if (typeof cell === 'number') return String(cell);
  if (typeof cell === 'boolean') return cell ? '1' : '0';
  if (cell === null) return '\\N';
  return `[${cell.map((item) => (typeof item === 'string' ? quoted(item) : item)).join()}]`;
}

/** Cells that continue a line, each after its tab. */
export function formatCells(cells: readonly Cell[]): string {
  let text = '';
  for (const cell of cells) text += `\t${formatCell(cell)}`;
  return text;
}

export function formatRow(cells: readonly Cell[]): string {
  return `${formatCells(cells).slice(1)}\n`;
}
