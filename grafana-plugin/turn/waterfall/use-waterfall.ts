import { locationService } from '@grafana/runtime';
import { useDeferredValue, useMemo } from 'react';
import type { LogLine } from '../../../schema/api';
import { hasChildren, hasFailed, lineageOf, ownerOf, type Hidden, type Node } from '../model/scope';
import { useTurn } from '../state/context';
import type { KeyHandlers } from '../state/keys';
import { toggleIn } from '../state/view';
import { findIn } from './find';
import { reveal, stepThrough, visibleRows, withLogs, type Row } from './rows';
import { formatZoom, panned, parseZoom, scaled, type TimeWindow } from './time-window';

export interface WaterfallState {
  rows: readonly Row[];
  unfocused: Hidden;
  /** The selected row or, if that is collapsed away, the row that holds it. -1 if there is none. */
  cursor: number;
  failures: Node[];
  matches: Node[];
  window: TimeWindow;
  zoomTo: (window: TimeWindow) => void;
  toggle: (row: Row) => void;
  stepTo: (candidates: readonly Node[], step: 1 | -1) => void;
  actions: KeyHandlers;
}

/** What the waterfall shows for the present view, and all that a key or a button can do to it. */
export function useWaterfall(logs: readonly LogLine[]): WaterfallState {
  const { scope, view, changeView, elapsed, durationOf, pathOf } = useTurn();
  const { focus, agents, toggled } = view;
  const { rows: spanRows, unfocused } = useMemo(
    () => visibleRows(scope, { focus, agents, toggled }),
    [scope, focus, agents, toggled],
  );
  const rows = useMemo(() => withLogs(spanRows, logs), [spanRows, logs]);
  const failures = useMemo(() => scope.nodes.filter(({ span }) => hasFailed(span)), [scope]);
  const find = useDeferredValue(view.find);
  const matches = useMemo(() => findIn(scope.nodes, find), [scope, find]);

  const cursor = useMemo(() => {
    const lineage = new Set(lineageOf(scope.byId.get(view.span)));
    if (!lineage.size) return view.span ? rows.findIndex(({ id }) => id === view.span) : -1;
    return rows.findLastIndex(({ node, log }) => !log && lineage.has(node));
  }, [scope, rows, view.span]);
  const row = rows[cursor];
  const spanRow = row?.log ? undefined : row;

  const total =
    (scope.agents.some(({ status }) => status === 'running') ? scope.turn.start + elapsed : scope.end) -
    scope.root.start;
  const window = parseZoom(view.zoom, total);
  const zoomTo = (wanted: TimeWindow): void => changeView({ zoom: formatZoom(wanted, total) });
  const from = spanRow && spanRow.node.span.start - scope.root.start;
  const extent = spanRow && { from: from!, to: from! + (durationOf(spanRow.node.span) ?? 0) };
  const centre = extent && Math.min(Math.max((extent.from + extent.to) / 2, window.from), window.to);

  const select = (index: number): void => rows[index] && changeView({ span: rows[index].id });
  const toggle = ({ id }: Row): void => changeView({ toggled: toggleIn(toggled, [id]) });
  const stepTo: WaterfallState['stepTo'] = (candidates, step) => {
    const next = stepThrough(candidates, scope.byId.get(view.span) ?? row?.node, step);
    if (next) changeView(reveal(scope, view, next.span.id));
  };

  const actions: KeyHandlers = {
    nextRow: () => select(cursor + 1),
    previousRow: () => select(Math.max(cursor - 1, 0)),
    firstRow: () => select(0),
    lastRow: () => select(rows.length - 1),
    collapse() {
      if (spanRow && !spanRow.folded && hasChildren(spanRow.node)) toggle(spanRow);
      else if (row?.level) changeView({ span: (row.log ? row.node : row.node.parent!).span.id });
    },
    expand() {
      if (spanRow?.folded) toggle(spanRow);
      else if (spanRow && hasChildren(spanRow.node)) select(cursor + 1);
    },
    nextError: () => stepTo(failures, 1),
    previousError: () => stepTo(failures, -1),
    openAgent() {
      const agent = row?.node.span.kind === 'agent' ? row.node.span : ownerOf(row?.node);
      if (agent?.role === 'subagent' && agent !== scope.root) locationService.push(pathOf(agent));
    },
    zoomIn: () => zoomTo(scaled(window, 0.5, centre)),
    zoomOut: () => zoomTo(scaled(window, 2)),
    zoomToRow: () => extent && zoomTo(scaled(extent, 1.2)),
    resetZoom: () => changeView({ zoom: '' }),
    panLeft: () => zoomTo(panned(window, -0.25)),
    panRight: () => zoomTo(panned(window, 0.25)),
  };
  return { rows, unfocused, cursor, failures, matches, window, zoomTo, toggle, stepTo, actions };
}
