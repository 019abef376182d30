import { useTheme2 } from '@grafana/ui';
import { createContext, useContext, type ReactElement, type ReactNode } from 'react';
import type { SpanReply, TurnReply } from '../../../schema/api';
import { useLoaded, type Api, type Query, type QueryOptions } from '../../common/api';
import { turnPath } from '../../common/links';
import { withParams, type Params } from '../../common/params';
import { useRemarks, type Remarks } from '../evaluation/use-remarks';
import type { Scope, ShownAgent, ShownSpan } from '../model/scope';
import { agentColors } from '../styles';
import { reveal } from '../waterfall/rows';
import type { ChangeView, View } from './view';

interface TurnSource {
  api: Api;
  scope: Scope;
  view: View;
  changeView: ChangeView;
  /** Asks for the turn's changes now. */
  reload?: () => void;
}

/** What every part of the page, and of the panel, works from. */
interface TurnContext extends TurnSource {
  turn: TurnReply;
  remarks: Remarks;
  /** How long the turn took or, while it runs, has taken so far. */
  elapsed: number;
  /** Selects a span in the waterfall, and opens whatever hides it. */
  showSpan: (spanId: string) => void;
  /** Where an agent opens as a trace, on the present tab. The main agent's trace is the turn. */
  pathOf: (agent: ShownAgent) => string;
  colorOf: (agent: ShownAgent) => string;
  /** Null while the end is unknown. A running span lasts until now. */
  durationOf: (span: ShownSpan) => number | null;
}

const Context = createContext<TurnContext | undefined>(undefined);

export function TurnProvider({ children, ...source }: TurnSource & { children: ReactNode }): ReactElement {
  const { scope, view, changeView } = source;
  const { turn } = scope;
  const theme = useTheme2();
  const now = turn.status === 'running' ? Math.max(Date.now(), turn.end) : turn.end;
  const context: TurnContext = {
    ...source,
    turn,
    remarks: useRemarks(source.api, scope),
    elapsed: now - turn.start,
    showSpan: (id) => changeView({ ...reveal(scope, view, id), tab: 'waterfall' }, 'push'),
    pathOf: ({ role, id }) => withParams(turnPath(turn.id, role === 'main' ? null : id), { tab: view.tab }),
    colorOf: agentColors(theme, turn.subagentTypes),
    durationOf: ({ start, end, status }) =>
      end !== null ? end - start : status === 'running' ? Math.max(now - start, 0) : null,
  };
  return <Context.Provider value={context}>{children}</Context.Provider>;
}

export function useTurn(): TurnContext {
  return useContext(Context)!;
}

/** GETs a path below the turn's own. A null path asks for nothing. */
export function useTurnQuery<T>(path: string | null, params?: Params, options?: QueryOptions): Query<T> {
  const { api, turn } = useTurn();
  const url = path === null ? null : withParams(`turns/${turn.id}/${path}`, params);
  return useLoaded(url, (_, signal) => api.get<T>(url!, undefined, signal), options);
}

/** A span with its texts uncut, and its records. It is fetched again when the span moves on. */
export function useWholeSpan(span: ShownSpan, wanted: boolean): Query<SpanReply> & { whole: ShownSpan } {
  const { api, turn } = useTurn();
  const path = `turns/${turn.id}/spans/${span.id}`;
  const key = wanted && span.transcript !== 'step' ? JSON.stringify([path, span.end, span.status, span.cut]) : null;
  const query = useLoaded(key, (_, signal) => api.get<SpanReply>(path, undefined, signal));
  const stored = query.data?.span;
  if (!stored || !span.cut) return { ...query, whole: span };
  const texts = Object.entries(stored).filter(([field]) => field in span.cut!);
  return { ...query, whole: { ...span, ...Object.fromEntries(texts), cut: undefined } };
}
