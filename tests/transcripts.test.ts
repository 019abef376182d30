import fc from 'fast-check';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { adapterById } from '../collector-processor/vendors/registry';
import { removeFolder, scratchFolder, startCollector, type Collector } from './support/collector';
import { hookRequest, loadRecording, type Recording } from './support/recordings';

const [resumed, skill] = [loadRecording('claude-code/19'), loadRecording('claude-code/22')];
const elsewhere = scratchFolder();
let collector: Collector;

/** Lays out the transcripts under a home, and sends records that point there. */
function arrive({ writeHome, requests }: Recording, home: string) {
  writeHome(home);
  return collector.ingest(
    requests.map((request) => ({
      ...request,
      body: String(request.body).replaceAll('/home/dev/.claude', `${home}/.claude`),
    })),
  );
}

const transcriptOf = (turn, agent = turn.agents[1]) => collector.get(`turns/${turn.id}/agents/${agent.id}/transcript`);

beforeAll(async () => {
  collector = await startCollector({ args: ['--transcript-root', elsewhere, '--mask', 'quantity'] });
  await arrive(resumed, collector.home);
  await arrive(skill, elsewhere);
});
afterAll(async () => {
  await collector.stop();
  removeFolder(elsewhere);
});

test("each run of a resumed subagent gets its own steps, masked, under the stored calls' ids", async () => {
  const [first, second] = await collector.turnsOf(resumed.sessionId);
  expect(await transcriptOf(first)).toMatchObject({
    state: 'whole',
    steps: [
      { kind: 'prompt', input: 'Review src/cart.js for mistakes.' },
      { kind: 'llm_call' },
      { name: 'Read', status: 'ok', result: expect.stringContaining('export function total') },
      { result: 'total() ignores [masked].' },
    ],
  });
  const { steps } = await transcriptOf(second);
  const stored = second.spans.filter((span) => span.parentId === second.agents[1].id);
  expect(steps[0].input).toContain('Now run the cart test.');
  const outline = (calls) => calls.map(({ nativeId, status }) => `${nativeId} ${status}`).sort();
  expect(outline(steps.slice(1))).toEqual(outline(stored));
});

test('a root that was added is read too', async () => {
  const [turn] = await collector.turnsOf(skill.sessionId);
  expect((await transcriptOf(turn)).steps.at(-1).result).toBe('Four modules.');
});

test('a path above the transcript folder, or none, gets an explanation', async () => {
  const hook = (event: string, fields: object) =>
    hookRequest('claude-code', { session_id: 'odd', prompt_id: 'p', hook_event_name: event, ...fields }, Date.now());
  const above = join(collector.dataDir, 'store-id');
  await collector.ingest([
    hook('UserPromptSubmit', {}),
    hook('SubagentStop', { agent_id: 'a', agent_type: 'Explore', agent_transcript_path: above }),
  ]);
  const [turn] = await collector.turnsOf('odd');
  expect(await transcriptOf(turn)).toEqual({
    state: 'unavailable',
    explanation: expect.stringContaining('outside the folders'),
    steps: [],
  });
  expect((await transcriptOf(turn, turn.agents[0])).explanation).toContain('No record says where');
  expect((await collector.fetch(`/api/v1/turns/${turn.id}/agents/none/transcript`)).status).toBe(404);
  expect((await fetch(`${collector.url}/api/v1/turns/${turn.id}/agents/${turn.agents[1].id}/transcript`)).status).toBe(
    401,
  );
});

describe("Claude Code's reader", () => {
  const { steps } = adapterById('claude-code').transcripts;
  const run = {
    role: 'subagent',
    sessionId: '',
    end: null,
    prompt: null,
    callIds: new Set<string>(),
    turnIndex: 1,
  } as const;
  const read = (rows: object[], start: number) =>
    Readable.from(steps(Readable.from(rows), { ...run, start })).toArray();
  const lines = () => {
    const folder = join(collector.home, '.claude');
    const name = readdirSync(folder, { recursive: true, encoding: 'utf8' }).find((path) =>
      /agent-\w+\.jsonl$/.test(path),
    );
    return readFileSync(join(folder, name), 'utf8').trim().split('\n');
  };

  test('finds a run with no stored call by its start', async () => {
    const [, second] = await collector.turnsOf(resumed.sessionId);
    const rows = lines().map((line) => JSON.parse(line));
    expect((await read(rows, second.agents[1].start)).map(({ name }) => name)).toEqual(
      (await transcriptOf(second)).steps.map(({ name }) => name),
    );
    expect(await read(rows, 0)).toEqual([]);
  });

  test('gives well-formed steps from rows of any shape', async () => {
    const [{ start }] = await collector.turnsOf(resumed.sessionId);
    const original = lines().filter((line) => /"type":"(user|assistant)"/.test(line));
    const property = fc.asyncProperty(
      fc.infiniteStream(fc.noBias(fc.nat(20))),
      fc.infiniteStream(fc.jsonValue({ maxDepth: 2 })),
      async (dice, values) => {
        const rows = original.map((line) =>
          JSON.parse(line, (key, value) => (!key || dice.next().value ? value : values.next().value)),
        );
        for (const { name, input, result, start: time } of await read(rows, start)) {
          expect([name, input ?? '', result ?? '', Number.isFinite(time)]).toEqual([
            ...Array(3).fill(expect.any(String)),
            true,
          ]);
        }
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 200, endOnFailure: true });
  });
});
