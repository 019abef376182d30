import { readFileSync } from 'node:fs';
import { adapterById } from '../collector-processor/vendors/registry';
import { removeFolder, scratchFolder } from './support/collector';
import { sourcesOf, subagentsOf } from './support/sources';

async function* rowsOf(path: string) {
  for (const line of readFileSync(path, 'utf8').trim().split('\n')) yield JSON.parse(line);
  yield* [{}, { type: 'event_msg', payload: 7, id: 7 }];
}

test.each(['codex/04', 'codex/08', 'gemini-cli/04'])(
  '%s: a transcript gives the steps of the run that is asked for',
  async (name) => {
    const { from, writeHome, sessionId, truth } = await sourcesOf(name);
    const home = scratchFolder();
    writeHome(home);
    const turns = from('spans', 'logs', 'hooks');
    for (const agent of turns.flatMap((turn) => [turn.agents[0], ...subagentsOf(turn)])) {
      const run = { ...agent, sessionId, callIds: new Set(), turnIndex: 1 };
      const steps = [];
      for await (const step of adapterById(truth.vendor).transcripts.steps(
        rowsOf(agent.transcriptPath.replace('/home/dev', home)),
        run,
      ))
        steps.push(step);

      const count = (kind: string) =>
        steps.filter((step) => step.kind === kind && (kind !== 'llm_call' || step.status === 'ok')).length;
      expect(steps[0]).toMatchObject({ kind: 'prompt', input: expect.stringContaining(agent.prompt) });
      expect([count('llm_call'), count('tool_call')]).toEqual([agent.llmCalls, agent.toolCalls]);
      expect(steps.filter((step) => step.kind === 'tool_call' && step.status === 'error')).toHaveLength(
        agent.toolErrors,
      );
    }
    removeFolder(home);
  },
);
