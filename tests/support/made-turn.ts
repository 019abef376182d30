// Turns that no recording has, as OTLP spans of the GenAI conventions.
import { randomBytes } from 'node:crypto';
import { keyValues, nanos, spansRequest } from './otlp';
import type { Request } from './recordings';

const BATCH_SIZE = 2000;

interface Step {
  /** Milliseconds from the turn's start. */
  at: number;
  lasts?: number;
  input?: string;
  result?: string;
  error?: string;
}

/** Each of `agent`, `tool` and `model` adds a span under a parent and returns its id. `flush` gives what is not yet sent. */
export function makeTurn({ service = 'example-agent', start = Date.now() - 3_600_000 } = {}) {
  const traceId = randomBytes(16).toString('hex');
  const spans = [];
  let count = 0;

  function add(operation: string, name: string, parentSpanId: string | undefined, step: Step, attributes: object) {
    const spanId = traceId.slice(0, 8) + (++count).toString(16).padStart(8, '0');
    spans.push({
      traceId,
      spanId,
      parentSpanId,
      name: `${operation} ${name}`,
      startTimeUnixNano: nanos(start + step.at),
      endTimeUnixNano: nanos(start + step.at + (step.lasts ?? 5)),
      status: step.error ? { code: 2, message: step.error } : undefined,
      attributes: keyValues({
        'gen_ai.operation.name': operation,
        'input.value': step.input,
        'output.value': step.result,
        ...attributes,
      }),
    });
    return spanId;
  }

  const usage = { 'gen_ai.usage.input_tokens': 1000, 'gen_ai.usage.output_tokens': 100 };
  return {
    /** The API finds a turn by it. */
    traceId,
    agent: (name: string, parent: string | undefined, step: Step) =>
      add('invoke_agent', name, parent, step, { 'gen_ai.agent.name': name }),
    tool: (name: string, parent: string, step: Step) =>
      add('execute_tool', name, parent, step, { 'gen_ai.tool.name': name }),
    model: (name: string, parent: string, step: Step) =>
      add('chat', name, parent, step, { 'gen_ai.request.model': name, ...usage }),
    *flush(): Generator<Request> {
      while (spans.length) yield spansRequest(spans.splice(0, BATCH_SIZE), { 'service.name': service });
    },
  };
}

/** A turn of about `rows` rows: subagents of 200 rows each, side by side, in which every fiftieth tool call fails. */
export function wideTurn(rows: number) {
  const turn = makeTurn();
  const main = turn.agent('main', undefined, {
    at: 0,
    lasts: rows * 10,
    input: `A turn of ${rows} rows`,
    result: 'Done.',
  });
  let agent = main;
  for (let row = 1; row < rows; row += 2) {
    const at = row * 10;
    if (row % 200 === 1) {
      const launch = turn.tool('Agent', main, {
        at,
        lasts: 2000,
        input: JSON.stringify({ description: `Part ${row}` }),
      });
      agent = turn.agent(row % 400 === 1 ? 'Explore' : 'Plan', launch, {
        at,
        lasts: 2000,
        input: `Do part ${row}.`,
        result: 'Done.',
      });
    } else {
      const input = JSON.stringify({ command: `npm test -- case-${row}` });
      turn.model('gpt-4o', agent, { at, result: `Running case ${row}.` });
      turn.tool('Bash', agent, {
        at: at + 10,
        input,
        result: `case-${row} ran\n`.repeat(8),
        error: row % 100 === 99 ? 'Exit code 1' : undefined,
      });
    }
  }
  return turn;
}

/** A chain of `depth` subagents, of which the last has a failed call. */
export function deepTurn(depth: number) {
  const turn = makeTurn();
  let agent = turn.agent('main', undefined, { at: 0, lasts: depth * 40, input: `A turn ${depth} agents deep` });
  for (let level = 1; level <= depth; level++) {
    const step = { at: level * 10, lasts: (depth - level + 1) * 20 };
    turn.model('gpt-4o', agent, { at: step.at - 5 });
    agent = turn.agent(`level-${level}`, turn.tool('Agent', agent, step), step);
  }
  turn.tool('Bash', agent, { at: depth * 10 + 1, input: 'false', error: 'Exit code 1' });
  return turn;
}
