import { exampleScope, exampleSpan } from '../model/example-turn';
import { conversationOf } from './items';

test("a side call is in the conversation of its own agent, and in no other's", () => {
  const spans = [
    exampleSpan('a-main', null, 0),
    exampleSpan('a-title', 'a-main', 1, { role: 'system' }),
    exampleSpan('t-launch', 'a-main', 2),
    exampleSpan('a-sub', 't-launch', 3),
    exampleSpan('a-compaction', 'a-sub', 4, { role: 'system' }),
  ];
  const idsIn = (agentId?) => conversationOf(exampleScope(spans, agentId)).map(({ id }) => id);
  expect(idsIn()).toEqual(['prompt', 'a-title', 't-launch', 'a-sub', 'reply']);
  expect(idsIn('a-sub')).toEqual(['prompt', 'a-compaction', 'reply']);
});
