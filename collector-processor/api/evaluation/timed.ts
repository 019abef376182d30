// Findings that the clock decides, added to what is read.
import type { Finding } from '../../../schema/evaluation';
import { formatCost } from '../../../schema/format';
import type { Turn } from '../../../schema/turn';
import type { Database } from '../../store/database';
import { readTimedFindings, type TimedFinding } from '../../store/timed-findings';

type Subject = Pick<Turn, 'id' | 'outcome' | 'subagents' | 'findings'>;

function messageOf({ kind, name, cost, usual }: TimedFinding): string {
  return kind === 'runaway-cost'
    ? `The ${name} subagent is still running and has cost ${formatCost(cost)}. A run of this type usually costs ${formatCost(usual)}.`
    : `The ${name} subagent never ended, and nothing more has come from its turn.`;
}

export async function withTimedFindings<Summary extends Subject>(
  db: Database,
  turns: Summary[],
): Promise<(Summary & { timedFindings: Finding[] })[]> {
  const open = turns.filter((turn) => turn.outcome === 'open' && turn.subagents).map((turn) => turn.id);
  const found = open.length ? await readTimedFindings(db, open) : [];
  return turns.map((turn) => {
    const timedFindings = found
      .filter(({ turnId }) => turnId === turn.id)
      .map((one) => ({ kind: one.kind, agentId: one.agentId, message: messageOf(one), spanIds: [one.agentId] }));
    const findings = [...new Set([...turn.findings, ...timedFindings.map(({ kind }) => kind)])];
    return { ...turn, findings, timedFindings };
  });
}
