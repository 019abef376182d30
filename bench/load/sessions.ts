// Seeded Claude Code sessions with varied text.
import { generateSession, seeded, type SessionShape } from '../../tests/support/generated';
import { isHook, loadOf, type Load } from './load';

export const DAY = 86_400_000;
/** The most that an OpenTelemetry SDK puts in one request by default. */
const BATCH = 512;
const USERS = 20;
/** A model call and a tool call: their spans and logs, and their hooks with the logs of those. */
const RECORDS_A_STEP = { withHooks: 13, withoutHooks: 7 };
const STEPS_AN_AGENT = 20;

export function session(shape: SessionShape) {
  const { id, prompts, requests, totals } = generateSession({ batch: BATCH, ...shape });
  const sums = { turns: prompts.length, toolCalls: totals.toolCalls, outputTokens: totals.output };
  return { id, prompts, requests, records: totals.records, llmCalls: totals.llmCalls, sums };
}

export type Session = ReturnType<typeof session>;

/** One to eight turns, each with up to two subagents. */
export function usualSession(seed: number, rest: Partial<SessionShape> = {}) {
  const { below } = seeded(-seed - 2);
  const shape = { turns: 1 + below(8), steps: 2 + below(12), subagents: below(3), user: `dev${below(USERS)}` };
  return session({ seed, ...shape, ...rest });
}

/** A session of one turn, which has about this many records. */
export function longTurn(records: number, shape: SessionShape) {
  const steps = records / (shape.hooks === false ? RECORDS_A_STEP.withoutHooks : RECORDS_A_STEP.withHooks);
  const agents = Math.max(2, Math.round(steps / (STEPS_AN_AGENT + 1.5)));
  return session({ ...shape, turns: 1, steps: STEPS_AN_AGENT, subagents: agents - 1 });
}

interface Spread {
  hooks: boolean;
  firstSeed?: number;
  from?: number;
  to?: number;
}

/** Usual sessions, spread evenly from `from` to `to`: by default over yesterday. */
export function sessions(records: number, spread: Spread): Load {
  const { hooks, firstSeed = 0, from = Date.now() - 2 * DAY, to = from + DAY } = spread;
  let made = 0;
  return loadOf(records, (index) => {
    const one = usualSession(firstSeed + index, { hooks, start: Math.round(from + ((to - from) * made) / records) });
    made += one.records;
    return one;
  });
}

/** Hooks carry no usage. */
export function hooksAlone(records: number): Load {
  return loadOf(records, (seed) => {
    const { requests, sums } = usualSession(seed);
    const hooks = requests.filter(isHook);
    return { requests: hooks, records: hooks.length, sums: { ...sums, outputTokens: 0 } };
  });
}
