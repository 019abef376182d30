import { css } from '@emotion/css';
import type { ReactElement } from 'react';
import type { AgentContext } from '../../../schema/evaluation';
import { formatCount, formatTokens, plural } from '../../../schema/format';
import { ticksUpTo } from '../../common/axis';
import { useTurn } from '../state/context';
import { themedStyles } from '../styles';

/** With more calls than this, a bar stands for the largest of several. */
const MAX_BARS = 120;

type Call = AgentContext['calls'][number];

export const sizeOf = ({ cached, fresh }: Call): number => cached + fresh;

function barsOf(calls: readonly Call[]): (Call & { number: number })[] {
  const width = Math.ceil(calls.length / MAX_BARS);
  const bars: (Call & { number: number })[] = [];
  calls.forEach((call, i) => {
    const bar = bars[Math.floor(i / width)];
    if (!bar || sizeOf(call) > sizeOf(bar)) bars[Math.floor(i / width)] = { ...call, number: i + 1 };
  });
  return bars;
}

/** `most` is the same for all agents, so that their charts can be compared. */
export function ContextChart({ calls, color, most }: { calls: Call[]; color: string; most: number }): ReactElement {
  const styles = useStyles();
  const { showSpan } = useTurn();
  const ticks = ticksUpTo(most, 1);
  const share = (tokens: number): string => `${(100 * tokens) / ticks.at(-1)!}%`;
  const [first, last] = [calls[0]!, calls.at(-1)!].map((call) => formatTokens(sizeOf(call)));
  const label = `Context in ${plural(calls.length, 'model call')}: ${calls.length > 1 ? `from ${first} to ${last}` : first} tokens`;
  return (
    <div role="img" aria-label={label} className={styles.chart}>
      <div className={styles.plot}>
        {ticks.map((tick) => (
          <div key={tick} className={styles.tick} style={{ bottom: share(tick) }}>
            <span>{formatTokens(tick)}</span>
          </div>
        ))}
        {barsOf(calls).map((bar) => (
          <div
            key={bar.spanId}
            className={styles.bar}
            title={`Call ${formatCount(bar.number)}: ${formatCount(sizeOf(bar))} tokens, of which ${formatCount(bar.cached)} from the cache`}
            onClick={() => showSpan(bar.spanId)}
          >
            <span style={{ height: share(bar.cached), background: color, opacity: 0.4 }} />
            <span style={{ height: share(bar.fresh), background: color }} />
          </div>
        ))}
      </div>
      {label}
    </div>
  );
}

const useStyles = themedStyles(({ colors, spacing, typography }) => ({
  chart: css({ ...typography.bodySmall, color: colors.text.secondary, padding: spacing(1, 0, 0, 5) }),
  plot: css({ position: 'relative', display: 'flex', height: 96, marginBottom: spacing(0.5) }),
  tick: css({
    position: 'absolute',
    insetInline: 0,
    borderTop: `1px solid ${colors.border.weak}`,
    span: { position: 'absolute', right: '100%', paddingRight: 6, transform: 'translateY(-50%)', whiteSpace: 'nowrap' },
  }),
  bar: css({
    position: 'relative',
    display: 'flex',
    flexDirection: 'column-reverse',
    flex: '0 1 40px',
    cursor: 'pointer',
    span: { width: '80%', alignSelf: 'center' },
    '&:hover': { background: colors.action.hover },
  }),
}));
