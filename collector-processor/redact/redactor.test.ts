import fc from 'fast-check';
import { Redactor } from './redactor';
import { sanitise } from './sanitise';

const redactor = new Redactor();
const stored = (value) => sanitise({ value }, redactor).value.value;
const filler = (length) => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(9).slice(0, length);
const keyBlock = (end) => `-----BEGIN RSA ${'PRIVATE'} KEY-----\nProc-Type: 4,ENCRYPTED\nMIIEow${filler(60)}\n${end}`;

const SECRETS = [
  [`key sk-ant-api03-${filler(60)}.`, 'key [masked].'],
  [`ghp_${filler(36)} github_pat_${filler(70)} glpat-${filler(20)}`, '[masked] [masked] [masked]'],
  [`AKIA${'IOSFODNN7EXAMPLE'}, xoxb-${filler(30)}, AIza${filler(35)}`, '[masked], [masked], [masked]'],
  [`sk_live_${filler(24)} npm_${filler(36)} hf_${filler(34)}`, '[masked] [masked] [masked]'],
  [`eyJ${filler(30)}.eyJ${filler(40)}.${filler(43)}`, '[masked]'],
  [`a ${keyBlock('-----END RSA PRIVATE KEY-----')} b`, 'a [masked] b'],
  [keyBlock(''), '[masked]'],
  ['postgres://app:p@ss!@db:5432/shop', 'postgres://app:[masked]@db:5432/shop'],
  ['redis://:pw@cache', 'redis://:[masked]@cache'],
  ['curl -H "Authorization: Bearer abc" x', 'curl -H "Authorization: Bearer [masked]" x'],
  ['authorization=Basic dXNlcjpwYXNz', 'authorization=Basic [masked]'],
  [`sent bearer ${filler(12)}`, 'sent bearer [masked]'],
  ['export DB_PASSWORD=a&b;c\nNEXT=1', 'export DB_PASSWORD=[masked]\nNEXT=1'],
  ['MY_SECRET="two words" GH_TOKEN=\'x y\'', 'MY_SECRET="[masked]" GH_TOKEN=\'[masked]\''],
  ['DB_PASSWORD=pa(ss)word', 'DB_PASSWORD=[masked]'],
  [
    '  password: hunter2\n  aws_secret_access_key = abc/def',
    '  password: [masked]\n  aws_secret_access_key = [masked]',
  ],
  ['cut off {"client_secret": "abc", "x', 'cut off {"client_secret": "[masked]", "x'],
  ['cut off {"text": "A_TOKEN=\\"abc\\" ', 'cut off {"text": "A_TOKEN=\\"[masked]\\" '],
  ['mysql --password hunter2 shop', 'mysql --password [masked] shop'],
];

test.each(SECRETS)('masks %j', (text, masked) => expect(stored(text)).toBe(masked));

test.each([
  `task-${filler(30)}`,
  'The bearer of this token is trusted.',
  'const token = await getToken(); let password: string;',
  'const secret = readSecret(path);',
  'API_TOKEN=${API_TOKEN} OTHER_SECRET=""',
  'input_tokens: 12, max_tokens=100',
  'http://localhost:4318/v1/traces and git@example.com:a/b.git',
])('leaves %j alone', (text) => expect(stored(text)).toBe(text));

test('masks by name in objects and in embedded JSON, which stays JSON', () => {
  const value = {
    env: { API_KEY: 'a', DB_PASSWORD: 1234 },
    vars: [{ name: 'X_SECRET', value: 'b' }],
    'http.request.header.authorization': ['c'],
  };
  const masked = {
    env: { API_KEY: '[masked]', DB_PASSWORD: '[masked]' },
    vars: [{ name: 'X_SECRET', value: '[masked]' }],
    'http.request.header.authorization': ['[masked]'],
  };
  expect(stored(value)).toEqual(masked);
  expect(JSON.parse(JSON.parse(stored(JSON.stringify([JSON.stringify(value)])))[0])).toEqual(masked);
});

test('never masks a join key or a measure', () => {
  const value = {
    'session.id': `sk-${filler(30)}`,
    tool_use_id: `ghp_${filler(36)}`,
    callID: `sk-${filler(30)}`,
    time_to_first_token: 12,
  };
  expect(stored(value)).toEqual(value);
});

test('a secret is masked at any depth of embedding, whatever surrounds it, and masking twice changes nothing', () => {
  const noise = fc.string({ unit: fc.constantFrom('a', '"', '\\', '\n', '\t', ' ', '{', '🌳'), maxLength: 8 });
  const property = fc.property(fc.constantFrom(...SECRETS), noise, fc.nat(3), ([text, masked], before, depth) => {
    const embed = (inner) =>
      Array.from({ length: depth }).reduce((json) => JSON.stringify({ text: json }), `x${before}\n${inner}`);
    expect(stored(embed(text))).toBe(embed(masked));
    expect(stored(embed(masked))).toBe(embed(masked));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

// A pattern that took quadratic time would not finish these.
test.each([
  'token=',
  'token="',
  "token='x",
  'token=\\"',
  '://a:',
  '://',
  'bearer a',
  'eyJ',
  '-eyJaaaaaaaaaa',
  '-----BEGIN PRIVATE KEY-----',
  '--',
  'sk-',
  '-sk-a',
  'secret ',
  'token=a.',
])('gets through four megabytes of %j', (unit) =>
  expect(redactor.mask(`token ${unit.repeat((4 << 20) / unit.length)} DB_PASSWORD=\n\nhello`)).toEqual(
    expect.any(String),
  ),
);
