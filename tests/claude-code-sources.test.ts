// Claude Code with each choice of its three live sources, in the recordings that have them all.
import { turnsOf } from './support/assembled';
import { loadRecording } from './support/recordings';
import { faultsOf } from './support/well-formed';

const COMPLETE = ['01', '02', '03', '04', '05', '06', '07', '13', '18', '19', '24', '30'];

const subagentsIn = (turn) => turn.agents.filter((agent) => agent.role === 'subagent').length;
const work = (turn) => ({ toolCalls: turn.toolCalls, subagents: subagentsIn(turn) });
const sums = (turn) => ({ ...work(turn), llmCalls: turn.llmCalls, tokens: turn.tokens, toolErrors: turn.toolErrors });

describe.each(COMPLETE.map((number) => loadRecording(`claude-code/${number}`)))('$name', ({ requests }) => {
  const whole = turnsOf(requests);
  const from = (sources: string) => turnsOf(requests.filter(({ path }) => sources.includes(path.split('/')[2])));

  test.each(['logs', 'traces', 'logs hooks', 'traces hooks', 'logs traces'])('%s give the same sums', (sources) => {
    const turns = from(sources);
    expect(turns.flatMap(faultsOf)).toEqual([]);
    expect(turns.map(sums)).toEqual(whole.map(sums));
    // Logs do not report an attempt that was retried.
    if (sources.includes('traces'))
      expect(turns.map((turn) => turn.apiErrors)).toEqual(whole.map((turn) => turn.apiErrors));
  });

  test('hooks give the tools and subagents, and leave tokens unknown', () => {
    const turns = from('hooks');
    expect(turns.flatMap(faultsOf)).toEqual([]);
    // No prompt hook fires for /compact.
    const prompted = whole.filter((turn) => !turn.prompt?.startsWith('/compact'));
    expect(turns.map(work)).toEqual(prompted.map(work));
    expect(turns.map((turn) => turn.tokens.output)).toEqual(prompted.map(() => null));
  });

  test.each(['logs', 'hooks', 'logs hooks'])('%s claim no native nesting', (sources) => {
    const agents = from(sources).flatMap((turn) => turn.agents);
    expect(
      agents.filter((agent) => agent.role === 'subagent' && (agent.attribution === 'native' || !agent.evidence)),
    ).toEqual([]);
  });
});
