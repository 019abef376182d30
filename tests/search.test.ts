import fc from 'fast-check';
import { startCollector, type Collector } from './support/collector';
import { CLAUDE, claudeLog, logsRequest } from './support/otlp';

const START = Date.UTC(2026, 0, 1);
let collector: Collector;

beforeEach(async () => (collector = await startCollector()));
afterEach(() => collector.stop());

const prompt = (session: string, n: number, text: string) =>
  claudeLog(session, 'user_prompt', START + n * 1000, { prompt: text, 'prompt.id': `prompt-${n}` });

async function promptsFound(q: string, limit = 1000) {
  const found = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await collector.get(`turns?from=0&limit=${limit}&q=${encodeURIComponent(q)}&cursor=${cursor}`);
    found.push(...page.turns.map((turn) => turn.prompt));
    cursor = page.next;
  }
  return found;
}

test('a search finds exactly the turns that hold the text, in any letter case', async () => {
  const pieces = ['Cart', 'cartography', 'TAX', 'x1', 'Éclair', 'straße', '日本語', '_', '%', '\\', '.js', ' ', '-'];
  const words = (maxLength: number) => fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength });
  const prompts = fc.sample(words(8), { seed: 1, numRuns: 120 }).map((text, i) => `${i} ${text}`);
  await collector.ingest([
    logsRequest(
      prompts.map((text, i) => prompt(`session-${i % 7}`, i, text)),
      CLAUDE,
    ),
  ]);

  const wanted = [
    ...fc.sample(words(2), { seed: 2, numRuns: 40 }),
    'ART',
    'tograph',
    'éCLAIR',
    'clai',
    '本',
    'absent',
    '-CART ',
    '.js-',
    ' tax.',
  ];
  for (const text of prompts.slice(0, 30)) wanted.push(text.slice(1, -1).toUpperCase().replaceAll('SS', 'ß'));
  for (const q of wanted.map((text) => text.trim()).filter(Boolean)) {
    const holding = prompts.filter((text) => text.toLowerCase().includes(q.toLowerCase())).reverse();
    expect([q, await promptsFound(q)]).toEqual([q, holding]);
  }
});

test('a word in tens of thousands of texts pages in order, whether or not the newest turns hold it', async () => {
  const logs = [];
  const prompts = Array.from({ length: 120 }, (_, n) => (n % 2 && n < 90 ? `plain ${n}` : `frequent ${n}`));
  prompts.push(...Array.from({ length: 60 }, (_, n) => `plain again ${n}`));
  prompts.forEach((text, n) => logs.push(prompt(`session-${n}`, n, text)));
  for (let i = 0; i < 30_000; i++) {
    const call = { 'prompt.id': 'prompt-0', tool_name: 'Bash', tool_use_id: `call-${i}`, tool_input: `frequent ${i}` };
    logs.push(claudeLog('session-0', 'tool_result', START + 1, call));
  }
  await collector.ingest([logsRequest(logs, CLAUDE)]);

  expect(await promptsFound('FREQUENT', 4)).toEqual(prompts.filter((text) => text.includes('frequent')).reverse());
  expect(await promptsFound('frequent 29999', 4)).toEqual(['frequent 0']);
});

test("comments that ClickHouse's own tests use as orders are only text", async () => {
  const prompts = ['// { error foo }', '-- { echo }', '/* { serverError 62 } */ select 1; -- { clientError 1 }'];
  for (const [n, text] of prompts.entries()) await collector.ingest([logsRequest([prompt('s', n, text)], CLAUDE)]);
  for (const text of prompts) expect(await promptsFound(text)).toEqual([text]);
});
