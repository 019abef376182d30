import { useMemo } from 'react';
import type { Finding, Score, ScoresReply } from '../../../schema/evaluation';
import { useLoaded, type Api } from '../../common/api';
import type { Scope } from '../model/scope';

/** A score changes no row of its turn, so the turn's own polling does not bring it. */
const SCORES_POLL_MS = 10_000;

export interface Remarked {
  findings: Finding[];
  scores: Score[];
}

/** What is said about the spans of a scope. */
export interface Remarks extends Remarked {
  /** An agent has all its findings, and a call those that it shows. */
  bySpan: Map<string, Remarked>;
  scoresError?: Error;
}

function remarksIn({ turn, agents, byId }: Scope, allScores: Score[]): Remarks {
  const all = [
    ...agents.flatMap((agent) => agent.findings ?? []),
    ...turn.timedFindings.filter(({ agentId }) => byId.has(agentId)),
  ];
  const scores = allScores.filter(({ spanId }) => byId.has(spanId));
  // A finding that counts toward two agents is told once.
  const findings = [...new Map(all.map((finding) => [`${finding.kind} ${finding.spanIds}`, finding])).values()];
  const bySpan = new Map<string, Remarked>();
  const at = (id: string): Remarked => bySpan.get(id) ?? bySpan.set(id, { findings: [], scores: [] }).get(id)!;
  for (const finding of all) if (!finding.spanIds.includes(finding.agentId)) at(finding.agentId).findings.push(finding);
  for (const finding of findings) for (const id of finding.spanIds) at(id).findings.push(finding);
  for (const score of scores) at(score.spanId).scores.push(score);
  return { findings, scores, bySpan };
}

export function useRemarks(api: Api, scope: Scope): Remarks {
  const path = `turns/${scope.turn.id}/scores`;
  const { data, error } = useLoaded(path, (_, signal) => api.get<ScoresReply>(path, undefined, signal), {
    refreshMs: SCORES_POLL_MS,
  });
  return useMemo(() => ({ ...remarksIn(scope, data?.scores ?? []), scoresError: error }), [scope, data, error]);
}
