// Stacked bars over time. Grafana's own chart is a panel, which the built-in viewer does not have.
import { css } from '@emotion/css';
import { dateTimeFormat, type GrafanaTheme2 } from '@grafana/data';
import { SeriesIcon, SeriesTable, Stack, Text, Tooltip, useStyles2 } from '@grafana/ui';
import type { ReactElement } from 'react';
import type { Unit } from '../../schema/figures';
import { ticksUpTo } from '../common/axis';
import { FORMATS } from './figures';

const DAY = 86_400_000;
const TIME_LABELS = 4;
const dollars = new Intl.NumberFormat('en-US', {
  style: 'currency',
  currency: 'USD',
  maximumFractionDigits: 9,
  trailingZeroDisplay: 'stripIfInteger',
});

export interface BarSeries {
  label: string;
  color: string;
  values: (number | null)[];
  /** Such as "partial". */
  note?: string;
}

interface Props {
  title: string;
  unit: Unit;
  times: number[];
  step: number;
  timeZone: string;
  series: BarSeries[];
  onZoom: (from: number, to: number) => void;
}

export function BarChart({ title, unit, times, step, timeZone, series, onZoom }: Props): ReactElement {
  const styles = useStyles2(getStyles);
  const format = FORMATS[unit];
  const totals = times.map((_, i) => series.reduce((sum, { values }) => sum + (values[i] ?? 0), 0));
  const ticks = ticksUpTo(Math.max(...totals), unit === 'usd' ? 0 : 1);
  const share = (value: number): string => `${(100 * value) / ticks.at(-1)!}%`;
  const pattern = step >= 7 * DAY ? 'MMM D, YYYY' : step >= DAY ? 'MMM D' : step >= 60_000 ? 'MMM D HH:mm' : 'HH:mm:ss';
  const when = (time: number): string => dateTimeFormat(time, { timeZone, format: pattern });
  const labelEvery = Math.ceil(times.length / TIME_LABELS);

  function bar(time: number, i: number): ReactElement {
    const parts = series.filter(({ values }) => values[i]);
    const rows = parts.map(({ label, color, values }) => ({ label, color, value: format(values[i]!) }));
    const heading = `${step > DAY ? 'From ' : ''}${when(time)}: ${format(totals[i]!)}`;
    return (
      <div key={time} className={styles.interval}>
        {parts.length > 0 && (
          <Tooltip placement="right" content={<SeriesTable timestamp={heading} series={rows} />}>
            <button
              className={styles.bar}
              aria-label={heading}
              onClick={() => onZoom(time, times[i + 1] ?? time + step)}
            >
              {parts.map(({ label, color, values }) => (
                <span key={label} style={{ height: share(values[i]!), background: color }} />
              ))}
            </button>
          </Tooltip>
        )}
        {i % labelEvery === labelEvery >> 1 && <span className={styles.time}>{when(time)}</span>}
      </div>
    );
  }

  return (
    <figure className={styles.figure} aria-label={title}>
      <Text element="h3" variant="h6">
        {title}
      </Text>
      <div className={styles.plot}>
        {ticks.map((tick) => (
          <div key={tick} className={styles.tick} style={{ bottom: share(tick) }}>
            <span>{unit === 'usd' ? dollars.format(tick) : format(tick)}</span>
          </div>
        ))}
        {times.map(bar)}
      </div>
      <Stack wrap="wrap" columnGap={2} rowGap={0.5}>
        {series.map(({ label, color, values, note }) => {
          const known = values.filter((value) => value !== null);
          const total = known.length ? `${format(known.reduce((sum, value) => sum + value))} ${note ?? ''}` : 'unknown';
          return (
            <span key={label} className={styles.legend}>
              <SeriesIcon color={color} noMargin /> {label}{' '}
              <Text color="secondary" variant="bodySmall">
                {total}
              </Text>
            </span>
          );
        })}
      </Stack>
    </figure>
  );
}

type StyleName = 'figure' | 'plot' | 'tick' | 'interval' | 'bar' | 'time' | 'legend';

function getStyles({ colors, shape, spacing, typography }: GrafanaTheme2): Record<StyleName, string> {
  const { fontSize } = typography.bodySmall;
  const label = { position: 'absolute', fontSize, color: colors.text.secondary, whiteSpace: 'nowrap' } as const;
  return {
    figure: css({
      margin: 0,
      padding: spacing(1.5, 2),
      border: `1px solid ${colors.border.weak}`,
      borderRadius: shape.radius.default,
    }),
    plot: css({ position: 'relative', display: 'flex', height: 190, margin: spacing(2.5, 1, 4.5, 6) }),
    tick: css({
      position: 'absolute',
      insetInline: 0,
      borderTop: `1px solid ${colors.border.weak}`,
      span: { ...label, right: '100%', paddingRight: spacing(1), transform: 'translateY(-50%)' },
    }),
    interval: css({ position: 'relative', flex: 1, minWidth: 0 }),
    bar: css({
      display: 'flex',
      flexDirection: 'column-reverse',
      alignItems: 'stretch',
      width: '100%',
      height: '100%',
      padding: '0 10%',
      border: 0,
      background: 'none',
      cursor: 'zoom-in',
      '&:hover': { background: colors.action.hover },
      'span:first-of-type': { minHeight: 1 },
    }),
    time: css({ ...label, top: '100%', left: '50%', paddingTop: spacing(0.5), transform: 'translateX(-50%)' }),
    legend: css({
      display: 'inline-flex',
      alignItems: 'center',
      gap: spacing(0.75),
      fontSize,
      overflowWrap: 'anywhere',
    }),
  };
}
