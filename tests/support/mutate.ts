// Damages real inputs with a seeded generator. What is nearly right gets further into the code than noise does.
import { gunzipSync } from 'node:zlib';
import { seeded } from './generated';
import { anyValue } from './otlp';
import type { Request } from './recordings';

const ODD_TEXTS = [
  ...['', ' ', '\0', '\t\n\\N', '\ud83d', '🌳'.repeat(300), "'; --", '__proto__', 'constructor', 'toString'],
  ...['null', '{', '{}', '[]', '[null]', '[[]]', 'true', 'NaN', 'Infinity', '-1', '0', '1.5', '1e400', '9'.repeat(30)],
  ...['18446744073709551615', '0000-01-01T00:00:00Z', '+275760-09-13T00:00:00Z', '1969-12-31T23:59:59Z'],
];
const ODD_VALUES = [
  ...ODD_TEXTS,
  ...[null, true, false, 0, -1, 0.5, -1e18, 2 ** 32, 1e12, 2 ** 53, 1e308, 5e-324],
  ...[[], [null], [[]], ['a', 1], [{}], {}, { toString: null, valueOf: null }, { length: 1e9 }],
];
const HEX_ID = /^([\da-f]{16}){1,2}$/;
const UUID = /^[\da-f-]{36}$/;

/** Its methods change about one part in `oneIn`. */
export function mutator(seed: number, oneIn: number) {
  const { below } = seeded(seed);
  const pick = (items) => items[below(items.length)];
  /** Values that were seen, by kind. One in the place of another makes wrong links, cycles and duplicates. */
  const seen = new Map<string, unknown[]>();

  function lookAlikes(name: string, leaf: unknown) {
    const kind = typeof leaf === 'string' && (HEX_ID.test(leaf) || UUID.test(leaf)) ? `id ${leaf.length}` : name;
    if (!seen.has(kind)) seen.set(kind, []);
    seen.get(kind).push(leaf);
    return seen.get(kind);
  }

  function value(node, name = '') {
    const others = node !== null && typeof node === 'object' ? [node] : lookAlikes(name, node);
    if (!below(oneIn)) return pick([undefined, pick(ODD_VALUES), pick(ODD_VALUES), pick(others), pick(others)]);
    if (typeof node === 'string') return /^[[{]/.test(node) ? json(node) : node;
    if (Array.isArray(node)) return node.map((item) => value(item, name));
    if (node === null || typeof node !== 'object') return node;
    // An OTLP attribute stays one, so that the odd value gets past the decoder to the adapter.
    if ('key' in node && 'value' in node && below(oneIn)) {
      const [sent] = Object.values(node.value ?? {});
      if (typeof sent === 'object') return { ...node, value: value(node.value) };
      const changed = value(sent, node.key);
      return changed === sent ? node : { ...node, value: toAnyValue(changed) };
    }
    return Object.fromEntries(Object.entries(node).map(([key, item]) => [key, value(item, key)]));
  }

  function json(text: string): string {
    let parsed;
    try {
      parsed = JSON.parse(text);
    } catch {
      return text;
    }
    return JSON.stringify(value(parsed)) ?? '';
  }

  function bytes(whole: Buffer): Buffer {
    const copy = Buffer.from(whole);
    for (let left = 1 + below(8); left > 0; left--) copy[below(copy.length)] = pick([0, 0x7f, 0x80, 0xff, below(256)]);
    return below(5) ? copy : copy.subarray(0, below(copy.length));
  }

  const lines = (text: string) => text.split('\n').map(json).join('\n');

  function request({ path, headers: { 'content-encoding': packed, ...headers }, body }: Request): Request {
    const plain = packed ? gunzipSync(body) : Buffer.from(body);
    const isBinary = headers['content-type']?.includes('protobuf');
    if (isBinary || !below(20)) return { path, headers, body: bytes(plain) };
    if (headers['x-turntree-time'] && !below(20)) headers['x-turntree-time'] = pick(['0', '1', '9000000000000']);
    return { path, headers, body: (path.includes('history') ? lines : json)(plain.toString()) };
  }

  return { below, pick, value, lines, request };
}

function toAnyValue(value) {
  if (value === null || value === undefined) return {};
  if (typeof value === 'number' && !Number.isSafeInteger(value)) return { doubleValue: value };
  return typeof value === 'object' && JSON.stringify(value).includes('null')
    ? { stringValue: JSON.stringify(value) }
    : anyValue(value);
}
