import fc from 'fast-check';
import { Settings } from './settings';

const plain = (value: unknown) => JSON.parse(JSON.stringify(value));
const key = fc.constantFrom('a', 'b', 'env', 'x y', 'ü"');
const { object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.integer(),
    fc.constantFrom('// no', '}, ', true),
    tie('object'),
    fc.array(tie('value'), { maxLength: 2 }),
  ),
  object: fc.dictionary(key, tie('value'), { maxKeys: 3 }),
}));
const styles = fc.subarray([
  (text: string) => text.replaceAll('\n', ' // note, {\n'),
  (text: string) =>
    text.replace(/([^{[\s])(\n\s*[}\]])/g, (match, end, close) => (text.includes('note') ? match : `${end},${close}`)),
  (text: string) => `/* top */\n${text}\n`,
  (text: string) => text.replaceAll('\n', '\r\n'),
  (text: string) => `\uFEFF${text}`,
]);
const jsonText = fc
  .tuple(object, fc.constantFrom('', '  ', '    ', '\t'), styles)
  .map(([value, indent, changes]) =>
    changes.reduce((text, change) => change(text), JSON.stringify(value, null, indent)),
  );

test('adding a JSON setting changes no other, and removing it gives back the text', () => {
  fc.assert(
    fc.property(jsonText, object, (text, value) => {
      const settings = new Settings('a.json', text);
      const before = plain(settings.value);
      settings.set(['new', 'list', 0], value as never);
      settings.set(['new', 'list', 1], 2);
      expect(plain(settings.value)).toEqual({ ...before, new: { list: [value, 2] } });
      settings.remove(['new']);
      expect(settings.text).toBe(text);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('removing any JSON setting leaves the others', () => {
  fc.assert(
    fc.property(jsonText, key, (text, name) => {
      const settings = new Settings('a.json', text);
      const expected = { ...plain(settings.value), [name]: undefined };
      settings.remove([name]);
      expect(plain(settings.value)).toEqual(expected);
    }),
    { seed: 2, numRuns: 300 },
  );
});

test.each([
  ['', '{\n  "env": {\n    "A": 1\n  }\n}\n'],
  ['{\n\t"a": 1 // why\n}', '{\n\t"a": 1, // why\n\t"env": {\n\t\t"A": 1\n\t}\n}'],
  ['{"env": {"A": 0}, "env": {"B": 2}}', '{"env": {"A": 0}, "env": {"B": 2, "A": 1}}'],
  ['{"env": null}', '{"env": {\n  "A": 1\n}}'],
])('follows the style of %j', (text, expected) => {
  const settings = new Settings('a.json', text);
  settings.set(['env', 'A'], 1);
  expect(settings.text).toBe(expected);
});

test.each([
  '',
  'model = "x"',
  '[otel]\r\nkeep = 1\r\nexporter = "none" # off\r\n[tui]\r\nx = 1\r\n',
  'otel.keep = 1\notel.exporter.grpc.endpoint = "x"\n[tui]\n',
  'otel = { keep = 1, exporter = "none" }\n',
  '["otel"]\nkeep = 1\n[ otel.exporter."otlp-grpc" ] # old\nendpoint = "x"\n[otel.exporter.otlp-grpc.tls]\nca = "y"',
  '[otel.metrics_exporter.grpc]\nendpoint = "x"\n',
  'note = """\n[otel]\nexporter = 1\n"""\n[[skills]]\nname = "a"\n',
  '[otel]\nexporter = { grpc = {\n  endpoint = "x",\n} }\n',
])('sets and removes a key of a TOML table in %j', (text) => {
  const settings = new Settings('a.toml', text);
  const before = plain(settings.value);
  const exporter = { 'otlp-http': { endpoint: 'http://a/"b"', headers: { 'A b': 'c' } } };
  settings.set(['otel', 'exporter'], exporter);
  expect(plain(settings.value)).toEqual({ ...before, otel: { ...before.otel, exporter } });
  expect(settings.text.match(/#.*/g)).toEqual(text.match(/#.*/g));
  settings.remove(['otel', 'exporter']);
  expect(plain(settings.value)).toEqual({ ...before, otel: { ...before.otel, exporter: undefined } });
});
