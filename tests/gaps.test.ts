import { decode, turnsOf, turnsOfBatches } from './support/assembled';
import { CLAUDE, claudeLog, jsonRequest, keyValues, logsRequest, nanos } from './support/otlp';
import { hookRequest, loadRecording, loadRecordings } from './support/recordings';

/** The recordings in which something was made to go wrong. */
const FINDINGS = {
  'claude-code/04-failures': ['error-streak'],
  'claude-code/17-midturn-notification-subagent-dies': ['subagent-failed'],
  'codex/05-rough': ['error-streak'],
  'codex/06-compacted-and-killed': ['error-streak', 'subagent-failed'],
  'gemini-cli/04-three-subagents': ['subagent-failed'],
  'gemini-cli/05-rough': ['error-streak'],
  'gemini-cli/06-traces-off': ['subagent-failed'],
  'gemini-cli/07-no-content': ['subagent-failed'],
  'opencode/05-compaction-denial-fatal': ['subagent-failed'],
};

const sumsOf = ({ llmCalls, toolCalls, toolErrors, apiErrors, tokens, costUsd }) => ({
  ...{ llmCalls, toolCalls, toolErrors, apiErrors, tokens, costUsd },
});
const messagesOf = (turns) => turns.map((turn) => turn.gaps.map((gap) => gap.message).join(' '));

test.each(loadRecordings())('$name has no gap, and no finding but for what went wrong in it', ({ name, requests }) => {
  const turns = turnsOf(requests);
  expect(turns.flatMap((turn) => turn.gaps)).toEqual([]);
  expect(turns.flatMap((turn) => turn.findings)).toEqual(FINDINGS[name] ?? []);
});

test.each(loadRecordings('claude-code'))(
  '$name without any one OTLP request has exact sums or is marked partial',
  ({ requests }) => {
    const batches = requests.map(decode);
    const whole = turnsOfBatches(batches);
    for (const dropped of batches.filter((_, i) => !requests[i].path.includes('hooks'))) {
      const turns = turnsOfBatches(batches.filter((batch) => batch !== dropped));
      for (const turn of turns.filter(({ partial }) => !partial)) {
        const [same] = whole.toSorted((a, b) => Math.abs(a.start - turn.start) - Math.abs(b.start - turn.start));
        expect(sumsOf(turn)).toEqual(sumsOf(same));
      }
      // A turn that is lost whole marks one beside it.
      if (turns.length < whole.length) expect(turns.some(({ partial }) => partial)).toBe(true);
    }
  },
);

test('a lost root, lost spans and a lost source are each named', () => {
  const { requests } = loadRecording('claude-code/02');
  const traces = requests.filter(({ path }) => path.includes('traces'));
  const without = (gone) => messagesOf(turnsOf(requests.filter((request) => !gone.includes(request))))[0];
  expect(without(traces.slice(-1))).toMatch(/root span never arrived.*Only spans report retries/);
  expect(without(traces)).toBe('');
  expect(without(requests.filter(({ path }) => /traces|logs/.test(path)))).toContain('cost metric shows $0.1022 more');
});

describe('logs alone', () => {
  const START = Date.UTC(2026, 5, 1);
  const log = (name, second, sequence, prompt, more = {}) =>
    claudeLog('s', name, START + second * 1000, { 'event.sequence': sequence, 'prompt.id': prompt, ...more });
  const usage = { input_tokens: 1, output_tokens: 1, cost_usd: 1 };
  /** A prompt, a line of noise and a call that costs a dollar. */
  const turn = (second, sequence) => [
    log('user_prompt', second, sequence, `p${second}`, { prompt: 'Go' }),
    log('hook_registered', second + 1, sequence + 1, `p${second}`),
    log('api_request', second + 2, sequence + 2, `p${second}`, { request_id: `r${second}`, ...usage }),
  ];
  const metric = (from, to, usd) => {
    const [startTimeUnixNano, timeUnixNano] = [from, to].map((second) => nanos(START + second * 1000));
    const point = { startTimeUnixNano, timeUnixNano, asDouble: usd, attributes: keyValues({ 'session.id': 's' }) };
    const metrics = [{ name: 'claude_code.cost.usage', sum: { dataPoints: [point] } }];
    const resource = { attributes: keyValues(CLAUDE) };
    return jsonRequest('/v1/metrics', { resourceMetrics: [{ resource, scopeMetrics: [{ metrics }] }] });
  };
  const turnsWith = (logs, ...more) => turnsOf([logsRequest(logs.flat(), CLAUDE), ...more]);

  test('a hole marks its own turn and all its agents', () => {
    const turns = turnsWith([turn(0, 0), turn(10, 3).toSpliced(1, 1), turn(20, 6)]);
    expect(turns.map(({ agents }) => agents[0].partial)).toEqual([false, true, false]);
    expect(messagesOf(turns)[1]).toContain('1 event after number 3 never arrived');
  });

  test('numbers may restart, start late, interleave, or jump after the session has ended', () => {
    const end = hookRequest('claude-code', { session_id: 's', hook_event_name: 'SessionEnd' }, START + 1500);
    expect(messagesOf(turnsWith([turn(0, 0), turn(10, 0)]))).toEqual(['', '']);
    expect(messagesOf(turnsWith([turn(0, 40)]))).toEqual(['']);
    expect(messagesOf(turnsWith([turn(0, 0), turn(10, 3), turn(10.5, 0)]))).toEqual(['', '', '']);
    expect(messagesOf(turnsWith([turn(0, 0), turn(10, 50)], end))).toEqual(['', '']);
  });

  test('the cost metric is compared as deltas and as running totals', () => {
    const logs = [turn(0, 0), turn(10, 3), turn(20, 6)];
    const partials = (...metrics) => turnsWith(logs, ...metrics).map(({ partial }) => partial);
    expect(partials(metric(0, 10, 1), metric(20, 30, 1))).toEqual([false, false, false]);
    expect(partials(metric(0, 10, 1), metric(10, 20, 3), metric(20, 30, 1))).toEqual([false, true, false]);
    expect(partials(metric(0, 10, 1), metric(0, 20, 4), metric(0, 30, 5))).toEqual([false, true, false]);
    expect(turnsWith(logs, metric(0, 10, 0.5))[0].gaps).toEqual([
      { message: expect.stringContaining('$0.5000 less'), affectsSums: false },
    ]);
  });
});

test('a turn known from hooks alone has an unknown number of model calls, and stands where it arrived', () => {
  const hook = (hook_event_name, prompt_id, time?) =>
    hookRequest('claude-code', { session_id: 's', hook_event_name, prompt_id }, time);
  const earlier = Date.now() - 60_000;
  const turns = turnsOf([
    hook('UserPromptSubmit', 'a', earlier),
    hook('Stop', 'a', earlier + 1),
    hook('UserPromptSubmit', 'b'),
  ]);
  expect(turns[0]).toMatchObject({ start: earlier, llmCalls: null });
  expect(turns[1].start).toBeGreaterThanOrEqual(earlier + 60_000);
});

test.each(loadRecordings('claude-code'))('$name keeps its order when its prompt hooks have no time', ({ requests }) => {
  const hooks = requests.filter(({ path }) => path.includes('hooks'));
  const untimed = hooks.map((hook) => (hook.body.includes('UserPromptSubmit') ? { ...hook, headers: {} } : hook));
  const idsOf = (some) => turnsOf(some).map(({ id }) => id);
  expect(idsOf(untimed)).toEqual(idsOf(hooks));
});
