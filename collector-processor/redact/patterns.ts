// Every pattern starts at a literal and cannot fail after a long scan, so masking takes linear time.

export const MASK = '[masked]';

const NAME_ENDINGS = 'pass(?:word|wd|phrase)|secret|token|(?:api|access|secret|private|account)[_-]?key';

/** Keys whose whole value is a secret. */
export const SECRET_NAME = new RegExp(`(?:${NAME_ENDINGS}|authorization|cookie|_pwd|_pass)$`, 'i');

/** Keys that only look like one, such as `time_to_first_token`. */
export const MEASURE_NAME = /(?:first|last|per)[_.]?token$/i;

/** Keys that records are joined by. Masking one would split a tree. */
export const JOIN_KEY =
  /(?:^|[._])(?:session|conversation|thread|trace|span|turn|prompt|request|response|message|call|use|agent|subagent|generation|trajectory|execution|parent)[._]?id$/i;

/** Keys that say what they are by their first characters: the start, and what follows it. */
const KEY_SHAPES: [start: string, rest: string][] = [
  ['sk-', '[\\w-]{20,}'],
  ['[sr]k_(?:live|test)_', '\\w{16,}'],
  ['whsec_', '[\\w+/=]{24,}'],
  ['gh[pousr]_', '\\w{30,}'],
  ['github_pat_', '\\w{30,}'],
  ['glpat-', '[\\w.-]{20,}'],
  ['gl(?:sa|c)_', '[\\w+/=]{30,}'],
  ['xox[abeprs]-', '[\\w-]{10,}'],
  ['xapp-', '\\d[\\w-]{20,}'],
  ['xai-', '\\w{40,}'],
  ['A[KS]IA', '[0-9A-Z]{16}\\b'],
  ['AIza', '[\\w-]{35,}'],
  ['ya29\\.', '[\\w.-]{20,}'],
  ['npm_', '[A-Za-z0-9]{36,}'],
  ['pypi-', 'AgE[\\w-]{40,}'],
  ['hf_', '[A-Za-z0-9]{30,}'],
  ['gsk_', '[A-Za-z0-9]{40,}'],
  ['dckr_pat_', '[\\w-]{20,}'],
  ['shpat_', '[0-9a-f]{32}'],
  ['hvs\\.', '[\\w-]{24,}'],
  ['SG\\.', '[\\w-]{22}\\.[\\w-]{43}'],
  ['eyJ', '[\\w-]{10,}(?:\\.[\\w-]*){0,2}'],
];

const QUOTED = String.raw`\\"[^"\n]*"?|"(?:[^"\\\n]|\\.){0,8192}"?|'[^'\n]*'?`;
/** In source code, what follows `token =` is mostly a type, a variable or a call. */
const CODE =
  /^(?:(?:string|str|null|None|nil|undefined|true|false|await|new)\b\W*$|\$[{(]|\$[A-Z_]+$|process\.env|os\.environ|[=>{[<]+$)/;
const CALL = /^[\w.]+\(/;

function maskValue(match: string, lead: string, value: string): string {
  const quote = /^\\?["']/.exec(value)?.[0] ?? '';
  if (
    quote ? value === quote + quote || value === quote : CODE.test(value) || (lead.endsWith('= ') && CALL.test(value))
  )
    return match;
  return lead + quote + MASK + (value.endsWith(quote) ? quote : '');
}

export type Replacer = (match: string, ...groups: string[]) => string;
const keepLead: Replacer = (_match, lead) => lead + MASK;

export const RULES: [pattern: RegExp, replace: Replacer][] = [
  // A key that was cut off has no end line, and is masked as far as it goes.
  [
    /-----BEGIN[ A-Z0-9]{0,30}PRIVATE KEY[ A-Z]{0,8}-----(?:[^-]+|-(?!----)){0,4096}(?:-----END[ A-Z0-9]{0,50}-----)?/g,
    () => MASK,
  ],
  [
    // A key may follow an escape such as `\n`, but not a letter: `task-…` is no `sk-` key.
    new RegExp(`(?<=^|[^A-Za-z0-9]|\\\\[nrt])(?:${KEY_SHAPES.map((shape) => shape.join('')).join('|')})`, 'g'),
    (match) => (match.startsWith('eyJ') && !match.includes('.') ? match : MASK),
  ],
  [/(:\/\/[^\s:/@"']{0,128}:)[^\s/"']{1,256}(?=@)/g, keepLead],
  [/(hooks\.slack\.com\/services\/)[\w/]+/g, keepLead],
  [/(authorization\\?["']?[ \t]{0,4}[=:][ \t]{0,4}\\?["']?(?:bearer|basic|token)(?: |%20))[^\s"'\\]+/gi, keepLead],
  [/(bearer )(?=[a-z._~+/-]{0,19}\d|[\w.~+/-]{20})[\w.~+/=-]{8,}/gi, keepLead],
  [
    new RegExp(
      `((?:${NAME_ENDINGS}|_pwd|_pass)\\\\?["']?\\]?[ \\t]{0,8}(?:=>|:=|=|:(?!:))[ \\t]{0,8})(${QUOTED}|[^\\s"']+)`,
      'gi',
    ),
    maskValue,
  ],
  [new RegExp(`(--[a-z-]{0,24}(?:${NAME_ENDINGS}) )(${QUOTED}|[^\\s"'-][^\\s"']*)`, 'gi'), maskValue],
];

const NAME_HINT = new RegExp(`(?:${NAME_ENDINGS}|authorization|cookie|_pwd|_pass)[^a-z_.]|bearer `, 'i');
const SHAPE_HINT = new RegExp(
  `${KEY_SHAPES.map(([start]) => `${start}[\\w-]{3}`).join('|')}|PRIVATE KEY|hooks\\.slack|:(?:\\\\*/){2}[^\\s:/@]{0,128}:`,
);

/** False only if nothing in a text, or in the JSON that it encodes, would be masked. Most records stop here. */
export function mayHoldSecret(text: string): boolean {
  return NAME_HINT.test(text) || SHAPE_HINT.test(text);
}
