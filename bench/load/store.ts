// What a store holds when its requests and pages are timed: OTLP JSON alone, so that the baseline can hold the same.
import { genAiTurn } from './genai';
import { joinLoads } from './load';
import { DAY, longTurn, session, sessions } from './sessions';

const USUAL = { records: 30_000, turnRecords: 1400, sessionTurns: 10 };

/** `size` is 1 for the usual store, turn and session. */
export function storeOf(size: number) {
  const range = { from: Date.now() - 30 * DAY, to: Date.now() + DAY };
  const shape = { hooks: false, start: range.from };
  const turn = longTurn(USUAL.turnRecords * size, { seed: 1, ...shape });
  const manyTurns = session({ seed: 2, turns: Math.ceil(USUAL.sessionTurns * size), ...shape });
  const tree = genAiTurn(Math.ceil(USUAL.turnRecords * size));
  const rest = sessions(USUAL.records * size, { hooks: false, firstSeed: 3, from: range.from, to: Date.now() - DAY });
  return { load: joinLoads([turn, manyTurns, rest, tree]), range, turn, manyTurns, tree };
}

export type Store = ReturnType<typeof storeOf>;
