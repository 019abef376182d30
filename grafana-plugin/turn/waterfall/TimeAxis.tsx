import { css } from '@emotion/css';
import { useRef, useState, type PointerEvent, type ReactElement } from 'react';
import { themedStyles } from '../styles';
import { useWidth } from '../state/use-width';
import { TRACK_MARGIN } from './Bar';
import { fractionOf, tickLabel, ticksIn, type TimeWindow } from './time-window';

const TICK_SPACING = 72;
/** A shorter drag is a click. */
const LEAST_DRAG = 4;

/** Dragging across it zooms to that stretch. */
export function TimeAxis({
  window,
  onZoom,
}: {
  window: TimeWindow;
  onZoom: (window: TimeWindow) => void;
}): ReactElement {
  const styles = useStyles();
  const axis = useRef<HTMLDivElement>(null);
  const width = useWidth(axis);
  const [drag, setDrag] = useState<[number, number]>();
  const xOf = (event: PointerEvent): number =>
    Math.min(Math.max(event.clientX - axis.current!.getBoundingClientRect().left, 0), width);
  const timeAt = (x: number): number => window.from + (x / width) * (window.to - window.from);
  const [left, right] = drag ? [Math.min(...drag), Math.max(...drag)] : [0, 0];

  return (
    <div
      ref={axis}
      role="img"
      aria-label={`Time axis, from ${tickLabel(Math.round(window.from))} to ${tickLabel(Math.round(window.to))}`}
      title="Drag to zoom"
      className={styles.axis}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        setDrag([xOf(event), xOf(event)]);
      }}
      onPointerMove={(event) => drag && setDrag([drag[0], xOf(event)])}
      onPointerUp={() => right - left >= LEAST_DRAG && onZoom({ from: timeAt(left), to: timeAt(right) })}
      onLostPointerCapture={() => setDrag(undefined)}
    >
      {ticksIn(window, width / TICK_SPACING).map((ms) => (
        <span key={ms} className={styles.tick} style={{ left: `${fractionOf(window, ms) * 100}%` }}>
          {tickLabel(ms)}
        </span>
      ))}
      {drag && <span className={styles.drag} style={{ left, width: right - left }} />}
    </div>
  );
}

const useStyles = themedStyles(({ colors }) => {
  const fullHeight = { position: 'absolute', top: 0, bottom: 0, pointerEvents: 'none' } as const;
  return {
    axis: css({
      position: 'relative',
      flex: 1,
      alignSelf: 'stretch',
      margin: TRACK_MARGIN,
      cursor: 'col-resize',
      userSelect: 'none',
      touchAction: 'none',
    }),
    tick: css(fullHeight, {
      paddingLeft: 4,
      borderLeft: `1px solid ${colors.border.weak}`,
      color: colors.text.secondary,
      fontSize: 11,
      lineHeight: '30px',
      whiteSpace: 'nowrap',
    }),
    drag: css(fullHeight, {
      background: colors.primary.transparent,
      borderInline: `1px solid ${colors.primary.border}`,
    }),
  };
});
