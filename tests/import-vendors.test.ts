// What `turntree import` promises for every vendor that it reads.
import { HISTORY_READERS } from '../collector-processor/vendors/history-readers';
import { turnsOf } from './support/assembled';
import { historyRequests } from './support/history';
import { loadRecordings, type Request } from './support/recordings';

const sums = (requests: Request[]) =>
  turnsOf(requests).map(({ sessionId, subagents, llmCalls, toolCalls, toolErrors, apiErrors, tokens }) => ({
    sessionId,
    subagents,
    llmCalls,
    toolCalls,
    toolErrors,
    apiErrors,
    tokens,
  }));

describe.each(HISTORY_READERS.flatMap(({ vendor }) => loadRecordings(vendor)))(
  '$name',
  ({ requests, truth, writeHome }) => {
    test('importing twice, with and without text, or after it arrived live, changes no sum', async () => {
      const [full, minimal] = [await historyRequests(writeHome), await historyRequests(writeHome, 'minimal')];
      expect(sums(minimal)).toEqual(sums(full));
      expect(sums([...minimal, ...full])).toEqual(sums(full));
      expect(sums([...requests, ...full])).toEqual(sums(requests));
    });

    test('with minimal capture no prompt or task is sent', async () => {
      const sent = (await historyRequests(writeHome, 'minimal')).map(({ body }) => body).join('\n');
      const turns = truth.sessions.flatMap((session) => session.turns);
      const texts = turns
        .flatMap(({ prompt, agents }) => [prompt, ...agents.map(({ task }) => task)])
        .filter((text) => text?.includes(' '));
      expect(texts.filter((text) => sent.includes(JSON.stringify(text).slice(1, -1)))).toEqual([]);
    });
  },
);
