// Findings that the clock decides, added to what is read.
import type { TurnSummary } from '../../../schema/api';
import type { Finding, FindingKind } from '../../../schema/evaluation';
import { formatCost } from '../../../schema/format';
import type { Database } from '../../store/database';
import { MIN_COST_USD, readTimedFindings, type TimedFinding } from '../../store/timed-findings';

function messageOf({ kind, name, cost, usual }: TimedFinding): string {
  return kind === 'runaway-cost'
    ? `The ${name} subagent is still running and has cost ${formatCost(cost)}. A run of this type usually costs ${formatCost(usual)}.`
    : `The ${name} subagent never ended, and nothing more has come from its turn.`;
}

function withKinds(turn: TurnSummary, kinds: FindingKind[]): TurnSummary {
  return { ...turn, findings: [...new Set([...turn.findings, ...kinds])] };
}

export async function withTimedFindings(
  db: Database,
  turn: TurnSummary,
): Promise<TurnSummary & { timedFindings: Finding[] }> {
  const found = turn.openSubagents ? await readTimedFindings(db, [turn.id]) : [];
  const timedFindings = found.map((one) => ({
    kind: one.kind,
    agentId: one.agentId,
    message: messageOf(one),
    spanIds: [one.agentId],
  }));
  return {
    ...withKinds(
      turn,
      found.map(({ kind }) => kind),
    ),
    timedFindings,
  };
}

/** A list shows only the kinds, and for most turns needs no query to know them. */
export async function withTimedKinds(db: Database, turns: TurnSummary[]): Promise<TurnSummary[]> {
  const unsure = turns.filter(
    ({ openSubagents, status, costUsd }) => openSubagents && status === 'running' && (costUsd ?? 0) >= MIN_COST_USD,
  );
  const found = unsure.length
    ? await readTimedFindings(
        db,
        unsure.map(({ id }) => id),
      )
    : [];
  return turns.map((turn) =>
    turn.openSubagents && turn.status === 'abandoned'
      ? withKinds(turn, ['subagent-abandoned'])
      : withKinds(
          turn,
          found.filter(({ turnId }) => turnId === turn.id).map(({ kind }) => kind),
        ),
  );
}
