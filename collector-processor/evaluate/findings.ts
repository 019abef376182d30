// The findings that follow from a tree alone. Those that need a clock are in store/timed-findings.ts.
import type { Finding } from '../../schema/evaluation';
import type { TreeSpan } from '../../schema/turn';
import { groupBy } from '../record/collections';
import type { TextRef } from '../record/text';
import { cacheMiss } from './rules/cache-miss';
import { editConflict } from './rules/edit-conflict';
import { errorStreak } from './rules/error-streak';
import { repeatedCall } from './rules/repeated-call';
import type { Rule } from './rules/rule';
import { subagentEmpty, subagentFailed } from './rules/subagent-end';
import { runsIn } from './runs';

const RULES: Rule[] = [subagentFailed, subagentEmpty, errorStreak, repeatedCall, editConflict, cacheMiss];

/** Of one kind in one agent. More would say nothing new, and they are stored in the agent's row. */
const MAX_FINDINGS = 10;

/** A turn's findings, by the id of their agent. */
export function findingsIn(spans: Iterable<TreeSpan<TextRef>>): Map<string, Finding[]> {
  const runs = runsIn(spans);
  const findings = RULES.flatMap((rule) =>
    [...groupBy(rule(runs), ({ agentId }) => agentId).values()].flatMap((own) => own.slice(0, MAX_FINDINGS)),
  );
  return groupBy(findings, ({ agentId }) => agentId);
}
