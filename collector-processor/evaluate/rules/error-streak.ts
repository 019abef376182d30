import type { Finding } from '../../../schema/evaluation';
import { finding, type Rule, type Run } from './rule';

const MIN_ERRORS = 3;

function streaksIn(run: Run): Finding[] {
  if (run.agent.rollup.errors < MIN_ERRORS) return [];
  const streaks: Run['tools'][] = [[]];
  for (const tool of run.tools) {
    // An interrupt ends every call that is under way, through no fault of the agent's.
    if (tool.outcome === 'error' || tool.outcome === 'denied') streaks.at(-1)!.push(tool);
    else if (streaks.at(-1)!.length) streaks.push([]);
  }
  return [
    ...streaks
      .filter((calls) => calls.length >= MIN_ERRORS)
      .map((calls) =>
        finding('error-streak', run, `${calls.length} tool calls in a row failed or were denied.`, calls),
      ),
    ...run.llms
      .filter((call) => call.failedAttempts >= MIN_ERRORS)
      .map((call) =>
        finding('error-streak', run, `A model call failed ${call.failedAttempts} times in a row.`, [call]),
      ),
  ];
}

export const errorStreak: Rule = (runs) => runs.flatMap(streaksIn);
