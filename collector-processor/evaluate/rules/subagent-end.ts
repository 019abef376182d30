import { textLength, type TextRef } from '../../record/text';
import { finding, type Rule, type Run } from './rule';

const isSubagent = ({ agent }: Run): boolean => agent.role === 'subagent';
const says = (text: TextRef | null | undefined): boolean => Boolean(text && textLength(text));

/** A subagent that ends this close to an interrupt was cut off by it, whatever its vendor calls that. */
const INTERRUPT_MS = 1000;

export const subagentFailed: Rule = (runs) => {
  const main = runs[0]!.agent;
  const cutOffFrom = main.outcome === 'interrupted' ? main.end! - INTERRUPT_MS : Infinity;
  return runs
    .filter((run) => isSubagent(run) && run.agent.outcome === 'error')
    .filter(({ agent }) => agent.background || agent.end! < cutOffFrom)
    .map((run) => finding('subagent-failed', run, `The ${run.agent.name} subagent failed.`, [run.agent]));
};

/** A reply that was not exported is no empty reply, so the rest of the turn must show that replies are. */
export const subagentEmpty: Rule = (runs) => {
  const silent = runs.filter((run) => isSubagent(run) && run.agent.outcome === 'ok' && !says(run.agent.result));
  if (!silent.length) return [];
  const exportsModelText = runs.some(({ llms }) => llms.some((call) => says(call.result)));
  const answered = new Set<string | null>(
    runs.flatMap(({ tools }) => tools.filter((tool) => says(tool.result)).map((tool) => tool.id)),
  );
  const returnedNothing = ({ agent, llms }: Run): boolean => {
    if (agent.result !== null) return true;
    if (agent.rollup.partial) return false;
    // An agent may put a note of its own into the launching call's result, so the model's text says more.
    if (exportsModelText && llms.length) return !says(llms.at(-1)!.result);
    return says(agent.prompt) && says(runs[0]!.agent.result) && !answered.has(agent.parentId);
  };
  return silent
    .filter(returnedNothing)
    .map((run) => finding('subagent-empty', run, `The ${run.agent.name} subagent ended without a reply.`, [run.agent]));
};
