import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redactor } from '../../redact/redactor';
import { claudeCodeTranscripts } from '../../vendors/claude-code/transcript';
import { MAX_FILE_BYTES, MAX_REPLY_LENGTH, MAX_TEXT_LENGTH, readTranscript } from './read';

const scratch = mkdtempSync(join(tmpdir(), 'turntree-'));
const root = join(scratch, 'projects');
mkdirSync(root);
afterAll(() => rmSync(scratch, { recursive: true }));

const timestamp = new Date(0).toISOString();
const prompt = (content: string) => JSON.stringify({ type: 'user', timestamp, message: { content } });
const reply = (requestId: string, ...content: object[]) =>
  JSON.stringify({ type: 'assistant', timestamp, requestId, message: { content } });
const run = {
  role: 'subagent',
  sessionId: 's',
  start: 0,
  end: 1,
  prompt: null,
  callIds: new Set<string>(),
  turnIndex: 1,
} as const;

const read = (path: string, roots = [root]) =>
  readTranscript({ path, roots, run, reader: claudeCodeTranscripts, redactor: new Redactor([/ACME-\d+/g]) });
const refusal = (words: string) => ({ state: 'unavailable', explanation: expect.stringContaining(words), steps: [] });

function write(path: string, ...lines: string[]) {
  writeFileSync(path, (lines.length ? lines : [prompt('Hello')]).join('\n'));
  return path;
}

function link(target: string, path: string) {
  symlinkSync(target, path);
  return path;
}

describe('which files are read', () => {
  const inside = write(join(root, 'inside.jsonl'));
  const outside = write(join(scratch, 'outside.jsonl'));

  test('a file under a root is, also through a link to the root or to the file', async () => {
    const linkedRoot = link(root, join(scratch, 'linked'));
    const replies = [
      await read(inside),
      await read(inside, [linkedRoot]),
      await read(link(inside, join(root, 'alias.jsonl'))),
    ];
    expect(replies.map(({ state }) => state)).toEqual(['whole', 'whole', 'whole']);
  });

  test.each([
    ['a file above the root', () => outside],
    ['a missing file above the root', () => join(scratch, 'missing.jsonl')],
    ['a name that only starts like the root', () => write(`${root}-other.jsonl`)],
    ['a path with .. that leads out', () => `${root}/../outside.jsonl`],
    ['a path with .. that leads back in', () => `${root}/../projects/inside.jsonl`],
    ['a link to a file outside', () => link(outside, join(root, 'out.jsonl'))],
    ['a link to a folder outside', () => join(link(scratch, join(root, 'up')), 'outside.jsonl')],
    ['a relative path', () => 'inside.jsonl'],
    ['a path with NUL', () => `${inside}\0`],
  ])('%s gets one and the same refusal', async (_, path) => {
    expect(await read(path())).toEqual(refusal('outside the folders'));
  });

  test('a FIFO, a device and a folder are refused even under a root', async () => {
    execFileSync('mkfifo', [join(root, 'fifo.jsonl')]);
    for (const path of [join(root, 'fifo.jsonl'), '/dev/null', root]) {
      expect(await read(path, [root, '/dev/null'])).toEqual(refusal('not a regular file'));
    }
  });

  test('a missing, an empty and an oversized file are each explained', async () => {
    const huge = write(join(root, 'huge.jsonl'));
    truncateSync(huge, MAX_FILE_BYTES + 1);
    expect(await read(huge)).toEqual(refusal('larger than 256 MiB'));
    expect(await read(join(root, 'missing.jsonl'))).toEqual(refusal('is not there'));
    expect(await read(write(join(root, 'empty.jsonl'), ''))).toEqual(refusal('holds nothing of this run'));
  });
});

describe('what is served', () => {
  const path = join(root, 'served.jsonl');
  const key = `ghp_${'a1'.repeat(18)}`;

  test('a half-written or too deeply nested line leaves the other steps', async () => {
    const deep = reply('r', { type: 'tool_use', id: 't', input: 'DEEP' }).replace(
      '"DEEP"',
      '['.repeat(1e5) + ']'.repeat(1e5),
    );
    expect(await read(write(path, prompt('Hello'), deep, '{"type":"assis'))).toMatchObject({
      state: 'partial',
      explanation: '2 lines of the transcript are half-written or damaged.',
      steps: [{ input: 'Hello' }],
    });
  });

  test('secrets are masked in every field, and where a text is cut', async () => {
    const tool = { type: 'tool_use', id: key, name: key, input: { password: 'hunter2', ticket: 'ACME-42' } };
    const text = `${'x'.repeat(MAX_TEXT_LENGTH - 20)} ${key} ${'y'.repeat(99)}`;
    const { steps } = await read(write(path, prompt(key), reply('r', { type: 'text', text }, tool)));
    expect(JSON.stringify(steps)).not.toMatch(/ghp_|hunter2|ACME/);
    expect(steps[1]!.result).toMatch(/\[masked\] y+… \[cut by Turntree/);
    expect(JSON.parse(steps[2]!.input!)).toEqual({ password: '[masked]', ticket: '[masked]' });
  });

  test('a run that is too long gives its first steps', async () => {
    const text = 'x'.repeat(MAX_TEXT_LENGTH);
    const replies = Array.from({ length: MAX_REPLY_LENGTH / MAX_TEXT_LENGTH }, (_, i) =>
      reply(`r${i}`, { type: 'text', text }),
    );
    const { state, explanation, steps } = await read(write(path, ...replies));
    expect([state, steps.length]).toEqual(['partial', replies.length - 1]);
    expect(explanation).toContain('too long');
  });
});
