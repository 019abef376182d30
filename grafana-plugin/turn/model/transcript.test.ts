import { conversationOf } from '../conversation/items';
import { exampleScope, exampleSpan as span } from './example-turn';
import { withTranscript } from './transcript';

const step = (kind, start, more) => ({
  kind,
  name: 'Read',
  start,
  end: start,
  status: 'ok',
  input: null,
  result: null,
  ...more,
});
const rollup = { toolCalls: 1 };
const spans = [
  span('a', null, 0, { rollup }),
  span('l1', 'a', 1000),
  span('t1', 'a', 5000, { name: 'Read', nativeId: 'call-1', input: 'stored' }),
];

test('steps fill in missing text, and never replace stored text or a rollup', () => {
  const steps = [
    step('prompt', 0, { input: 'task' }),
    step('llm_call', 1001, { nativeId: 'msg-1', result: 'Reading.' }),
    step('tool_call', 5000, { nativeId: 'call-1', input: 'other', result: 'text' }),
  ];
  expect(withTranscript(spans, 'a', steps)).toMatchObject([
    { prompt: 'task', result: null, rollup },
    { id: 'l1', result: 'Reading.', transcript: 'text' },
    { id: 't1', input: 'stored', result: 'text' },
  ]);
});

test('a step that telemetry lacks becomes a row of its own, and the last message is the reply, shown once', () => {
  const steps = [step('tool_call', 8000, { nativeId: 'call-2' }), step('llm_call', 9000, { result: 'Done.' })];
  const merged = withTranscript(spans, 'a', steps);
  expect(merged.filter((each) => each.transcript === 'step')).toHaveLength(2);
  expect(merged[0].result).toBe('Done.');
  expect(conversationOf(exampleScope(merged)).map((item) => item.kind)).toEqual(['prompt', 'tool', 'tool', 'reply']);
});
