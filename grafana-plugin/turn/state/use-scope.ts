import { useMemo } from 'react';
import type { TranscriptReply, TurnReply } from '../../../schema/api';
import { useLoaded, type Api } from '../../common/api';
import { scopeOf, type Scope } from '../model/scope';
import { withTranscript } from '../model/transcript';
import { ENDED_POLL_MS } from './use-live-turn';

/** The part of a turn in view. A drill-in also reads its agent's transcript; `notice` says why that fell short. */
export function useScope(api: Api, turn: TurnReply, agentId?: string): { scope?: Scope; notice?: string } {
  const stored = useMemo(() => scopeOf(turn, turn.spans, agentId), [turn, agentId]);
  const root = stored?.root;
  // A vendor that exports no subagents has no drill-in, so its transcript is read for the turn.
  const reads = root && (root.role === 'subagent' || (turn.vendorInfo.notExported.subagents && root.transcriptPath));
  const path = reads ? `turns/${turn.id}/agents/${root.id}/transcript` : null;
  const { data, error } = useLoaded(
    path && `${path} ${root?.status}`,
    async (_, signal) => ({ path, ...(await api.get<TranscriptReply>(path!, undefined, signal)) }),
    { refreshMs: root?.status === 'running' ? ENDED_POLL_MS : undefined, keepPrevious: true },
  );
  const transcript = data?.path === path ? data : undefined;
  const steps = transcript?.steps;
  const scope = useMemo(
    () => (root && steps?.length ? scopeOf(turn, withTranscript(turn.spans, root.id, steps), agentId) : stored),
    [turn, agentId, root, steps, stored],
  );
  return {
    scope,
    notice: error ? `The transcript could not be read. ${error.message}` : (transcript?.explanation ?? undefined),
  };
}
