import { css } from '@emotion/css';
import { useTheme2 } from '@grafana/ui';
import type { CSSProperties, ReactElement } from 'react';
import { formatDuration } from '../../../schema/format';
import { hasFailed, type ShownSpan } from '../model/scope';
import { useTurn } from '../state/context';
import { themedStyles } from '../styles';
import { LINE_HEIGHT } from './geometry';
import { fractionOf, type TimeWindow } from './time-window';

const percent = (fraction: number): string => `${fraction * 100}%`;
const clamped = (fraction: number): number => Math.min(Math.max(fraction, 0), 1);

/** A span's time. It is striped unless its nesting is native, and fades out while it has no end. */
export function Bar({ span, color, window }: { span: ShownSpan; color: string; window: TimeWindow }): ReactElement {
  const styles = useStyles();
  const { colors } = useTheme2();
  const { scope, durationOf } = useTurn();
  const duration = durationOf(span);
  const start = span.start - scope.root.start;
  const [from, to] = [
    fractionOf(window, start),
    fractionOf(window, start + (duration ?? (span.outcome === 'open' ? scope.end - span.start : 0))),
  ];
  const label = duration === null ? 'no end' : formatDuration(duration);
  if (to < 0 || from > 1) {
    return (
      <div className={styles.track}>
        <span className={styles.outside} style={to < 0 ? { left: 0 } : { left: '100%' }}>
          {to < 0 ? '‹' : '›'}
        </span>
      </div>
    );
  }

  const fill = hasFailed(span) && span.status !== 'ok' ? colors.error.main : color;
  const bar: CSSProperties = {
    left: percent(clamped(from)),
    width: percent(clamped(to) - clamped(from)),
    background:
      span.attribution === 'native' ? fill : `repeating-linear-gradient(135deg, ${fill} 0 3px, transparent 3px 6px)`,
    boxShadow: `inset 0 0 0 1px ${fill}`,
    maskImage: span.outcome === 'open' ? 'linear-gradient(to right, black calc(100% - 24px), #0004)' : undefined,
  };
  return (
    <div className={styles.track} title={`Starts at ${formatDuration(Math.max(start, 0))}`}>
      <span className={styles.bar} data-bar={span.kind} style={bar} />
      <span className={styles.label} style={{ left: percent(clamped(to)) }}>
        {label}
      </span>
    </div>
  );
}

/** Room at the right of the axis, for the label of a bar that reaches its end. */
export const TRACK_MARGIN = '0 60px 0 8px';

const useStyles = themedStyles(({ colors }) => {
  const label = css({
    position: 'absolute',
    paddingLeft: 6,
    color: colors.text.secondary,
    fontSize: 11,
    lineHeight: `${LINE_HEIGHT}px`,
    whiteSpace: 'nowrap',
  });
  return {
    track: css({ position: 'relative', flex: 1, height: LINE_HEIGHT, margin: TRACK_MARGIN }),
    bar: css({
      position: 'absolute',
      top: 8,
      height: 10,
      minWidth: 2,
      borderRadius: 2,
      '&[data-bar=agent]': { top: 6, height: 14 },
      '&[data-bar=llm_call]': { opacity: 0.55 },
    }),
    label,
    outside: css(label, { padding: 0 }),
  };
});
