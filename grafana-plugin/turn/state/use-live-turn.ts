import { useRef } from 'react';
import type { ChangesReply, TurnReply } from '../../../schema/api';
import { applyChanges } from '../../../schema/tree';
import { useLoaded, type Api, type Query } from '../../common/api';

const RUNNING_POLL_MS = 1000;
/** Records can come after a turn has ended, and so can the next turn. */
export const ENDED_POLL_MS = 5000;

/** Keeps the same turn when nothing changed, so that a quiet poll costs nothing to draw. */
function updated(turn: TurnReply, changes: ChangesReply): TurnReply {
  const quiet = JSON.stringify({ ...turn, spans: [], removed: [] }) === JSON.stringify(changes);
  return quiet ? turn : applyChanges(turn, changes);
}

export function pollInterval(turn: TurnReply | undefined): number {
  return turn?.status === 'running' ? RUNNING_POLL_MS : ENDED_POLL_MS;
}

/** Loads a turn once, and from then on only its changes. */
export function useLiveTurn(api: Api, turnId: string): Query<TurnReply> {
  const last = useRef<{ turnId: string; turn: TurnReply }>();
  const known = (): TurnReply | undefined => (last.current?.turnId === turnId ? last.current.turn : undefined);

  async function load(signal: AbortSignal): Promise<TurnReply> {
    const before = known();
    const changes =
      before && (await api.get<ChangesReply>(`turns/${before.id}/changes`, { since: before.revision }, signal));
    // Being abandoned marks every agent's sums as partial, though it changes no stored row.
    const turn =
      changes && (changes.status === 'abandoned') === (before.status === 'abandoned')
        ? updated(before, changes)
        : await api.get<TurnReply>(`turns/${encodeURIComponent(turnId)}`, undefined, signal);
    last.current = { turnId, turn };
    return turn;
  }
  return useLoaded(turnId, (_, signal) => load(signal), { refreshMs: pollInterval(known()) });
}
