import { css, cx } from '@emotion/css';
import { IconButton } from '@grafana/ui';
import { useEffect, useId, useMemo, useRef, type ReactElement, type ReactNode, type RefObject } from 'react';
import { DetailPane } from '../detail/DetailPane';
import { InlineLogsNote, useInlineLogs } from '../logs/inline-logs';
import { agentCaption } from '../model/labels';
import { ownerOf } from '../model/scope';
import { Split } from '../Split';
import { useTurn } from '../state/context';
import { useKeys } from '../state/keys';
import { useVirtualRows } from '../state/use-virtual-rows';
import { themedStyles, useCommonStyles } from '../styles';
import { heightOf, NAME_WIDTH } from './geometry';
import { RowView } from './RowView';
import { TimeAxis } from './TimeAxis';
import { Toolbar } from './Toolbar';
import { useWaterfall, type WaterfallState } from './use-waterfall';

interface RowsProps {
  waterfall: WaterfallState;
  tree: RefObject<HTMLDivElement>;
}

function Rows({ waterfall, tree }: RowsProps): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { view, changeView } = useTurn();
  const { rows, cursor, matches, window, actions } = waterfall;
  const virtualizer = useVirtualRows(rows, tree, heightOf);
  const found = useMemo(() => new Set(matches), [matches]);
  const idPrefix = useId();

  // Only a new selection scrolls: rows that arrive in a running turn must not pull the reader back to it.
  const shown = useRef<string>();
  useEffect(() => {
    if (shown.current === view.span || (view.span && cursor < 0)) return;
    if (view.span) virtualizer.scrollToIndex(cursor, { align: shown.current === undefined ? 'center' : 'auto' });
    shown.current = view.span;
  }, [view.span, cursor, virtualizer]);

  const items = virtualizer.getVirtualItems();
  const top = virtualizer.scrollOffset ? rows[virtualizer.range?.startIndex ?? 0] : undefined;
  const topAgent = top?.node.span.kind === 'agent' ? top.node.span : ownerOf(top?.node);
  return (
    <div className={common.column}>
      <div className={styles.head}>
        <div className={cx(common.line, styles.corner)}>
          <span className={cx(common.grow, common.note)}>
            {topAgent ? `In ${agentCaption(topAgent)}` : 'Agents and their calls'}
          </span>
          {view.zoom && (
            <>
              <IconButton name="angle-left" tooltip="Pan to earlier" onClick={actions.panLeft} />
              <IconButton name="angle-right" tooltip="Pan to later" onClick={actions.panRight} />
              <IconButton name="arrows-h" tooltip="Reset zoom" onClick={actions.resetZoom} />
              <IconButton name="search-minus" tooltip="Zoom out" onClick={actions.zoomOut} />
            </>
          )}
          <IconButton name="search-plus" tooltip="Zoom in" onClick={actions.zoomIn} />
        </div>
        <TimeAxis window={window} onZoom={waterfall.zoomTo} />
      </div>
      <div
        ref={tree}
        role="tree"
        aria-label="Waterfall"
        aria-activedescendant={items.some(({ index }) => index === cursor) ? idPrefix + rows[cursor]!.id : undefined}
        tabIndex={0}
        className={cx(common.scroller, styles.tree)}
      >
        <div style={{ height: virtualizer.getTotalSize() }}>
          {items.map(({ index, start }) => {
            const row = rows[index]!;
            return (
              <RowView
                key={row.id}
                row={row}
                domId={idPrefix + row.id}
                top={start}
                window={window}
                selected={index === cursor}
                found={!row.log && found.has(row.node)}
                onSelect={() => changeView({ span: row.id })}
                onToggle={() => waterfall.toggle(row)}
              />
            );
          })}
        </div>
      </div>
    </div>
  );
}

interface Props {
  /** Shown on the right while no row is selected. */
  aside?: ReactNode;
  /** Keys work only while the focus is in this element. Without one they work anywhere on the page. */
  keysInside?: RefObject<HTMLElement>;
}

/** The toolbar, the rows, and the selected row's detail. */
export function Waterfall({ aside, keysInside }: Props): ReactElement {
  const { scope, view, changeView } = useTurn();
  const logs = useInlineLogs();
  const waterfall = useWaterfall(logs.lines);
  const [tree, findBox] = [useRef<HTMLDivElement>(null), useRef<HTMLInputElement>(null)];
  const focusRows = (): void => tree.current?.focus({ preventScroll: true });

  // A key moves the focus to the rows, so that a screen reader follows the selection.
  const rowKeys = Object.entries(waterfall.actions).map(([name, act]) => [
    name,
    () => {
      focusRows();
      act();
    },
  ]);
  useKeys({ ...Object.fromEntries(rowKeys), find: () => findBox.current?.select() }, keysInside);

  const subject = scope.byId.get(view.span) ?? waterfall.rows[waterfall.cursor]?.log;
  const close = (): void => {
    changeView({ span: '' });
    focusRows();
  };
  return (
    <>
      {/* It spans both panes, so that opening the detail never wraps it and moves the rows. */}
      <Toolbar waterfall={waterfall} findBox={findBox} onLeaveFind={focusRows}>
        <InlineLogsNote logs={logs} />
      </Toolbar>
      <Split wide={!!subject} aside={subject ? <DetailPane subject={subject} onClose={close} /> : aside}>
        <Rows waterfall={waterfall} tree={tree} />
      </Split>
    </>
  );
}

const useStyles = themedStyles(({ colors, spacing }) => {
  // Both keep room for a scroll bar, so that the axis lines up with the bars.
  const gutter = { scrollbarGutter: 'stable', scrollbarWidth: 'thin' } as const;
  return {
    head: css(gutter, {
      display: 'flex',
      flex: '0 0 30px',
      overflow: 'hidden',
      borderBottom: `1px solid ${colors.border.weak}`,
    }),
    corner: css({ flex: `0 0 ${NAME_WIDTH}`, gap: spacing(0.5), padding: spacing(0, 0.5, 0, 1) }),
    tree: css(gutter, {
      overflowX: 'hidden',
      overflowAnchor: 'none',
      '&:focus-visible[aria-activedescendant]': { outline: 'none', boxShadow: 'none' },
    }),
  };
});
