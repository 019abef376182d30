import fc from 'fast-check';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode, recordRows, turnsOf } from './support/assembled';
import { historyRequests } from './support/history';
import { loadRecording, loadRecordings, type Recording, type Request } from './support/recordings';
import { expectTruth } from './support/truth';

type Turns = ReturnType<typeof turnsOf>;

/** Each agent's figures and place. Transcripts hold few side calls and no subagent's retries. */
const figures = (turns: Turns, { everything = false } = {}) =>
  turns.map(({ sessionId, agents }) =>
    agents
      .filter(({ role }) => everything || role !== 'system')
      .map(({ role, nativeId, parentId, llmCalls, toolCalls, toolErrors, tokens, apiErrors, costUsd }) => ({
        ...{ sessionId, role, nativeId, llmCalls, toolCalls, toolErrors, tokens },
        parent: agents.find(({ id }) => id === parentId)?.nativeId,
        ...(everything && { apiErrors, costUsd }),
      }))
      .sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b))),
  );

/** A home whose transcripts are changed, each as a whole text. */
const rewritten = (recording: Recording, change: (text: string) => string) => (home: string) => {
  recording.writeHome(home);
  for (const name of readdirSync(home, { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.jsonl'),
  )) {
    writeFileSync(join(home, name), change(readFileSync(join(home, name), 'utf8')));
  }
};
const without = (recording: Recording, ...fields: string[]) =>
  rewritten(recording, (text) => text.replace(new RegExp(`"(${fields.join('|')})":`, 'g'), '"was_$1":'));
const from = (requests: Request[], sources: string[]) =>
  requests.filter(({ path }) => sources.includes(path.split('/')[2]));

describe.each(loadRecordings('claude-code'))('$name', (recording) => {
  const live = turnsOf(recording.requests);
  let history: Request[];
  beforeAll(async () => (history = await historyRequests(recording.writeHome)));

  test('its transcripts alone give its trees and sums, with or without text', async () => {
    // Of these, the live records have a call that was cut off, or lack the last ones.
    const cutOff = /\/(11|16)-/.test(recording.name);
    const lastTurn = cutOff ? -1 : undefined;
    for (const requests of [history, await historyRequests(recording.writeHome, 'minimal')]) {
      const turns = turnsOf(requests);
      expect(turns).toHaveLength(live.length);
      expect(figures(turns).slice(0, lastTurn)).toEqual(figures(live).slice(0, lastTurn));
      expect(recordRows(requests.map(decode)).filter(({ problem }) => problem)).toEqual([]);
    }
  });

  test('importing it after it arrived live changes no sum and no id', async () => {
    const minimal = await historyRequests(recording.writeHome, 'minimal');
    const both = turnsOf([...recording.requests, ...history, ...minimal]);
    expect(figures(both, { everything: true })).toEqual(figures(live, { everything: true }));
    const ids = (turns: Turns) => turns.map(({ id, spans }) => [id, spans.map((span) => span.id).sort()]);
    expect(ids(both)).toEqual(ids(live));
  });

  test.each(['logs', 'traces', 'hooks', 'logs hooks', 'traces hooks', 'logs traces'])(
    'nothing counts twice beside %s',
    (sources) => {
      const some = from(recording.requests, sources.split(' '));
      const billed = some.some(({ path }) => /logs|traces/.test(path)) ? live : turnsOf(history);
      expect(figures(turnsOf([...some, ...history]))).toEqual(figures(billed));
    },
  );

  test('an earlier import of half-written files changes nothing', async () => {
    for (const share of [0.3, 0.6, 0.9]) {
      const early = await historyRequests(rewritten(recording, (text) => text.slice(0, text.length * share)));
      expect(figures(turnsOf([...early, ...history]), { everything: true })).toEqual(
        figures(turnsOf(history), { everything: true }),
      );
    }
  });

  test('transcripts with no request or prompt ids join the live calls all the same', async () => {
    const older = await historyRequests(
      without(recording, 'requestId', 'promptId', 'turnPromptId', 'requestSessionId'),
    );
    expect(figures(turnsOf([...recording.requests, ...older]), { everything: true })).toEqual(
      figures(live, { everything: true }),
    );
  });
});

test.each(['03', '05', '07', '19', '22', '24'])(
  'the import of recording %s is its truth, names included',
  async (name) => {
    const { truth, writeHome } = loadRecording(`claude-code/${name}`);
    const turns = truth.sessions[0].turns.map(({ agents }) => ({
      agents: agents.map((agent) => ({ ...agent, attribution: 'hooks' })),
    }));
    expectTruth(turnsOf(await historyRequests(writeHome)), { turns });
  },
);

test('an import has texts, outcomes, retries and the turn that a subagent woke', async () => {
  const [failures, failed] = turnsOf(await historyRequests(loadRecording('claude-code/04').writeHome));
  expect(failures).toMatchObject({
    prompt: 'Run the tests, write a report and push.',
    number: 1,
    branch: 'main',
    outcome: 'ok',
    costEstimated: true,
  });
  expect(
    failures.spans.filter(({ kind }) => kind === 'tool_call').map(({ name, outcome }) => `${name} ${outcome}`),
  ).toEqual(['Read error', 'Agent ok', 'Write denied', 'Bash denied', 'Bash error', 'Read ok']);
  expect(failures.agents).toMatchObject([
    { apiErrors: 2, attribution: 'hooks' },
    { description: 'Run the tests', result: 'The cart test fails: total() ignores quantity.', attribution: 'hooks' },
  ]);
  expect(failed).toMatchObject({ outcome: 'error', apiErrors: 3 });

  const [, resumed, woken] = turnsOf(await historyRequests(loadRecording('claude-code/19').writeHome, 'minimal'));
  expect(resumed.agents[1]).toMatchObject({ resumed: true, background: true, prompt: null });
  expect(woken).toMatchObject({ origin: 'agent', wokenBy: { agentId: resumed.agents[1].id } });
});

test('rows that a fork copied count once, in the original, even where nothing marks them', async () => {
  const fork = loadRecording('claude-code/26');
  const turns = turnsOf(await historyRequests(without(fork, 'turnPromptId', 'requestSessionId')));
  expect(figures(turns)).toEqual(figures(turnsOf(fork.requests)));
});

test("rows that a subagent copied from the main agent stay the main agent's", async () => {
  const recording = loadRecording('claude-code/02');
  const history = await historyRequests(recording.writeHome);
  const { nativeId: agent } = turnsOf(history)[0].agents[1];
  const lines = history.flatMap(({ body }) => String(body).split('\n')).map((line) => JSON.parse(line));
  const copies = lines
    .filter(({ facts }) => facts.kind !== 'prompt')
    .map((line) => JSON.stringify({ ...line, facts: { ...line.facts, agent } }));
  expect(figures(turnsOf([{ ...history[0], body: copies.join('\n') }, ...history]))).toEqual(figures(turnsOf(history)));
});

test('transcripts with values of any shape give well-formed trees', async () => {
  const recording = loadRecording('claude-code/19');
  const property = fc.asyncProperty(
    fc.infiniteStream(fc.noBias(fc.nat(30))),
    fc.infiniteStream(fc.jsonValue({ maxDepth: 2 })),
    async (dice, values) => {
      const mutate = (line: string) =>
        JSON.stringify(JSON.parse(line), (_, value) => (dice.next().value ? value : values.next().value));
      const requests = await historyRequests(
        rewritten(recording, (text) => text.replace(/^.*"type":"(user|assistant)".*$/gm, mutate)),
      );
      expect(recordRows(requests.map(decode)).filter(({ problem }) => problem === 'failed')).toEqual([]);
      for (const { spans } of turnsOf(requests)) {
        const ids = new Set(spans.map(({ id }) => id));
        expect(spans.filter(({ parentId }) => !ids.has(parentId))).toHaveLength(1);
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60, endOnFailure: true });
});

test.each(['logs', 'traces', 'logs hooks', 'traces hooks', 'history'])(
  'a typed forked skill is one whole subagent, from %s',
  async (sources) => {
    const { requests, writeHome } = loadRecording('claude-code/28');
    const [, turn] = turnsOf(from([...requests, ...(await historyRequests(writeHome))], sources.split(' ')));
    expect(turn).toMatchObject({
      outcome: 'ok',
      partial: false,
      agents: [
        { llmCalls: 0, toolCalls: 0 },
        { llmCalls: 2, toolCalls: 1 },
      ],
    });
  },
);
