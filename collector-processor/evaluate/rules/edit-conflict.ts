import type { Finding } from '../../../schema/evaluation';
import { entry } from '../../record/collections';
import type { TextRef } from '../../record/text';
import { finding, type Rule, type Run } from './rule';

type Edit = Run['tools'][number];

/** Each file's editors in order of start, with the first edit of each. */
function editorsOfFiles(runs: readonly Run[]): Iterable<Map<Run, Edit>> {
  const files = new Map<TextRef, Map<Run, Edit>>();
  for (const run of runs
    .filter(({ agent }) => agent.role === 'subagent')
    .sort((a, b) => a.agent.start - b.agent.start)) {
    for (const tool of run.tools) {
      if (!tool.editedFile || tool.outcome !== 'ok') continue;
      const editors = entry(files, tool.editedFile, () => new Map<Run, Edit>());
      if (!editors.has(run)) editors.set(run, tool);
    }
  }
  return files.values();
}

export const editConflict: Rule = (runs) => {
  if (runs.length < 3) return [];
  const parents = new Map(runs.map(({ agent }) => [agent.id, agent.parentAgentId]));
  /** A subagent that waits for another does not work beside it. */
  function waitsFor(above: Run, below: Run): boolean {
    let id: string | null | undefined = below.agent.id;
    while (id && id !== above.agent.id) id = parents.get(id);
    return Boolean(id) && !below.agent.background;
  }

  const findings: Finding[] = [];
  for (const editors of editorsOfFiles(runs)) {
    const rivals = new Map<Run, Run>();
    const earlier: Run[] = [];
    for (const run of editors.keys()) {
      const overlaps = ({ agent }: Run): boolean => (agent.end ?? Infinity) > run.agent.start;
      while (earlier.length && !overlaps(earlier.at(-1)!)) earlier.pop();
      const rival = earlier.findLast((other) => overlaps(other) && !waitsFor(other, run) && !waitsFor(run, other));
      if (rival) rivals.set(run, rival).set(rival, rivals.get(rival) ?? run);
      earlier.push(run);
    }
    for (const [run, rival] of rivals) {
      const both = [run, rival].sort((a, b) => (a.agent.id < b.agent.id ? -1 : 1));
      const message = `Two subagents that ran at the same time, ${both.map(({ agent }) => agent.name).join(' and ')}, edited the same file.`;
      const edits = both.map((each) => editors.get(each)!);
      findings.push(finding('edit-conflict', run, message, edits));
    }
  }
  return findings;
};
