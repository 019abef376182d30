// Seeded sessions in Claude Code's shape, with varied text and known sums.
import { CLAUDE, keyValues, logsRequest, nanos, spansRequest } from './otlp';
import { hookRequest, type Request } from './recordings';

export function seeded(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const below = (limit: number) => Math.floor(next() * limit);
  const hex = (digits: number) => Array.from({ length: digits }, () => below(16).toString(16)).join('');
  return { next, below, hex };
}

type Random = ReturnType<typeof seeded>;

const SYLLABLES = 'ka lo mi ne ru sa ti vo wen dor fal gis hup jex ord ist ant el'.split(' ');
const WORDS = (({ below }) =>
  Array.from({ length: 20_000 }, () =>
    Array.from({ length: 1 + below(4) }, () => SYLLABLES[below(SYLLABLES.length)]).join(''),
  ))(seeded(0));

/** A few words are common and most are rare, as in prose. */
export function prose({ next }: Random, words: number) {
  return Array.from(
    { length: words },
    (_, i) => WORDS[Math.floor(WORDS.length ** next()) - 1] + (i % 11 === 10 ? '\n' : ' '),
  ).join('');
}

export interface SessionShape {
  seed: number;
  start?: number;
  turns?: number;
  /** Tool calls of each agent. */
  steps?: number;
  /** In each turn. */
  subagents?: number;
  user?: string;
  hooks?: boolean;
  /** Spans or logs in one request. */
  batch?: number;
}

export function generateSession({
  seed,
  start = Date.now() - 3_600_000,
  turns = 2,
  steps = 3,
  subagents = 1,
  user = 'dev',
  hooks = true,
  batch = 32,
}: SessionShape) {
  const random = seeded(seed);
  const uuid = () => [8, 4, 4, 4, 12].map(random.hex).join('-');
  const id = uuid();
  const resource = { ...CLAUDE, 'os.type': 'linux', 'host.arch': 'amd64', 'user.name': user };
  const common = { 'session.id': id, 'user.id': random.hex(64), 'terminal.type': 'xterm' };
  const totals = { llmCalls: 0, toolCalls: 0, output: 0, records: 0 };
  const [requests, prompts] = [[] as Request[], [] as string[]];
  const waiting = { spans: [] as object[], logs: [] as object[] };
  let [now, sequence, traceId, promptId] = [start, 0, '', ''];

  function flush(atLeast: number) {
    if (waiting.logs.length >= atLeast) requests.push(logsRequest(waiting.logs.splice(0), resource));
    if (waiting.spans.length >= atLeast) requests.push(spansRequest(waiting.spans.splice(0), resource));
  }

  function log(name: string, spanId: string, attributes: object) {
    const all = { ...common, 'event.name': name, 'event.sequence': sequence++, 'prompt.id': promptId, ...attributes };
    waiting.logs.push({
      timeUnixNano: nanos(now),
      traceId,
      spanId,
      body: { stringValue: `claude_code.${name}` },
      attributes: keyValues(all),
    });
    totals.records++;
    flush(batch);
  }

  function span(name: string, spanId: string, parentSpanId: string | undefined, from: number, attributes: object) {
    const times = { startTimeUnixNano: nanos(from), endTimeUnixNano: nanos(now) };
    waiting.spans.push({
      name: `claude_code.${name}`,
      traceId,
      spanId,
      parentSpanId,
      ...times,
      attributes: keyValues({ ...common, ...attributes }),
    });
    totals.records++;
    flush(batch);
  }

  function hook(event: string, under: string, agent: string | undefined, payload: object) {
    if (!hooks) return;
    const base = {
      session_id: id,
      prompt_id: promptId,
      hook_event_name: event,
      cwd: '/work/shop',
      agent_id: agent,
      agent_type: agent && 'Explore',
    };
    requests.push(hookRequest('claude-code', { ...base, ...payload, turntree: { user } }, now));
    totals.records++;
    for (const step of ['start', 'complete'])
      log(`hook_execution_${step}`, under, { hook_event: event, num_hooks: '1', agent_id: agent });
  }

  function modelCall(under: string, agent: string | undefined, last: boolean) {
    const [from, output, text] = [now, 20 + random.below(900), prose(random, 5 + random.below(40))];
    now += 200 + random.below(2000);
    const source = agent ? 'agent:builtin:Explore' : 'sdk';
    const call = { request_id: `req_${random.hex(24)}`, model: 'claude-sonnet-5-5', agent_id: agent };
    const usage = {
      input_tokens: random.below(50),
      output_tokens: output,
      cache_read_tokens: random.below(50_000),
      cache_creation_tokens: random.below(3000),
      cost_usd: output / 1e5,
      duration_ms: now - from,
    };
    log('api_request', under, { ...call, ...usage, query_source: source, 'agent.name': agent && 'Explore' });
    log('assistant_response', under, { ...call, query_source: source, response: text });
    span('llm_request', random.hex(16), under, from, {
      ...call,
      ...usage,
      query_source_safe: source,
      success: true,
      attempt: 1,
      stop_reason: last ? 'end_turn' : 'tool_use',
    });
    totals.llmCalls++;
    totals.output += output;
    return text;
  }

  function toolCall(
    under: string,
    agent: string | undefined,
    name: string,
    input: object,
    run: (execution: string) => object,
  ) {
    const [from, spanId, execution] = [now, random.hex(16), random.hex(16)];
    const call = { tool_name: name, tool_use_id: `toolu_${random.hex(24)}` };
    hook('PreToolUse', under, agent, { ...call, tool_input: input });
    log('tool_decision', spanId, { ...call, decision: 'accept', agent_id: agent });
    const response = run(execution);
    now += 5 + random.below(500);
    span('tool.execution', execution, spanId, from, { ...call, success: true });
    span('tool', spanId, under, from, { ...call, agent_id: agent });
    log('tool_result', under, {
      ...call,
      success: 'true',
      duration_ms: String(now - from),
      tool_input: JSON.stringify(input),
      agent_id: agent,
    });
    hook('PostToolUse', under, agent, { ...call, tool_input: input, tool_response: response, duration_ms: now - from });
    totals.toolCalls++;
  }

  function work(under: string, agent?: string) {
    for (let step = 0; step < steps; step++) {
      modelCall(under, agent, false);
      toolCall(under, agent, 'Bash', { command: `grep -rn ${prose(random, 3)}src` }, () => ({
        stdout: prose(random, 10 + random.below(150)),
        stderr: '',
      }));
    }
    for (let i = 0; !agent && i < subagents; i++) {
      modelCall(under, agent, false);
      const task = { description: prose(random, 3), prompt: prose(random, 40), subagent_type: 'Explore' };
      toolCall(under, agent, 'Agent', task, (execution) => {
        const child = `a${random.hex(16)}`;
        hook('SubagentStart', execution, child, {});
        const text = work(execution, child);
        hook('SubagentStop', execution, child, { last_assistant_message: text });
        return { status: 'completed', agentId: child, content: [{ type: 'text', text }] };
      });
    }
    return modelCall(under, agent, true);
  }

  for (let turn = 0; turn < turns; turn++) {
    [traceId, promptId] = [random.hex(32), uuid()];
    const [from, root, prompt] = [now, random.hex(16), `${prose(random, 5 + random.below(30))}ticket${random.hex(8)}`];
    prompts.push(prompt);
    log('user_prompt', root, { prompt });
    hook('UserPromptSubmit', root, undefined, { prompt });
    hook('Stop', root, undefined, { last_assistant_message: work(root) });
    span('interaction', root, undefined, from, { user_prompt: prompt });
    flush(1);
    now += 5000;
  }
  return { id, requests, prompts, totals };
}

export type GeneratedSession = ReturnType<typeof generateSession>;

export async function expectSums(
  collector,
  { id, totals, prompts }: Pick<GeneratedSession, 'id' | 'totals' | 'prompts'>,
) {
  const { llmCalls, toolCalls, tokens, turnCount, partial } = await collector.get(`sessions/${id}`);
  expect({ llmCalls, toolCalls, output: tokens.output, turnCount, partial }).toEqual({
    llmCalls: totals.llmCalls,
    toolCalls: totals.toolCalls,
    output: totals.output,
    turnCount: prompts.length,
    partial: false,
  });
}
