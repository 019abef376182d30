// Every page prints a rollup's figures through these, so that they read the same and carry the same marks.
import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Tooltip, useStyles2 } from '@grafana/ui';
import type { ReactElement, ReactNode } from 'react';
import type { Unexported, VendorInfo } from '../../schema/api';
import { formatCost, formatCount, formatDuration, formatTokens } from '../../schema/format';
import { TOKEN_KINDS, totalTokens, type Rollup, type Tokens } from '../../schema/rollup';

export const NOT_EXPORTED = 'Not exported by the agent';

const PARTIAL = 'Partial: some usage was not exported, so the true figure may be higher.';
const UNPRICED = 'Partial: some calls have no known price, so the true cost is higher.';
const ESTIMATED = 'Estimated from list prices, because the agent reported no cost.';
const NO_PRICE = 'The agent reported no cost, and the price catalogue does not have this model.';
const TOKEN_LABELS: Record<keyof Tokens, string> = {
  input: 'Input',
  output: 'Output',
  cacheRead: 'Cache read',
  cacheWrite: 'Cache write',
};

/** A value with notes that show on hover or focus. */
function Noted({ notes, muted, children }: { notes: unknown[]; muted?: boolean; children: ReactNode }): ReactElement {
  const styles = useStyles2(getStyles);
  const lines = notes.filter((note) => typeof note === 'string');
  const className = muted ? styles.muted : styles.value;
  if (!lines.length) return <span className={className}>{children}</span>;
  return (
    <Tooltip content={<div className={styles.notes}>{lines.join('\n')}</div>}>
      <span className={className}>{children}</span>
    </Tooltip>
  );
}

interface NotExportedProps {
  field: Unexported;
  vendor?: VendorInfo;
  /** Prints the vendor's reason beside the words, not in a tooltip. */
  explain?: boolean;
}

export function NotExported({ field, vendor, explain }: NotExportedProps): ReactElement {
  const reason = vendor?.notExported[field];
  return (
    <Noted muted notes={explain ? [] : [reason]}>
      {explain && reason ? `${NOT_EXPORTED}. ${reason}` : NOT_EXPORTED}
    </Noted>
  );
}

export interface FigureProps {
  rollup: Rollup;
  vendor?: VendorInfo;
}

export function ModelCalls({ rollup: { llmCalls, partial }, vendor }: FigureProps): ReactElement {
  if (llmCalls === null) return <NotExported field="llmCalls" vendor={vendor} />;
  return <Noted notes={[partial && PARTIAL]}>{`${partial ? '≥ ' : ''}${formatCount(llmCalls)}`}</Noted>;
}

export function TokenCount({ rollup: { tokens, partial }, vendor }: FigureProps): ReactElement {
  const total = totalTokens(tokens);
  if (total === null) return <NotExported field="tokens" vendor={vendor} />;
  const kinds = TOKEN_KINDS.map(
    (kind) => `${TOKEN_LABELS[kind]}: ${tokens[kind] === null ? NOT_EXPORTED : formatCount(tokens[kind])}`,
  );
  return (
    <Noted notes={[`Total: ${formatCount(total)}`, ...kinds, partial && PARTIAL]}>
      {`${partial ? '≥ ' : ''}${formatTokens(total)}`}
    </Noted>
  );
}

export function Cost({ rollup, vendor }: FigureProps): ReactElement {
  const styles = useStyles2(getStyles);
  const { costUsd, costEstimated, costPartial, partial } = rollup;
  if (costUsd === null) {
    if (totalTokens(rollup.tokens) === null) return <NotExported field="cost" vendor={vendor} />;
    return (
      <Noted muted notes={[NO_PRICE]}>
        {NOT_EXPORTED}
      </Noted>
    );
  }
  const marks = [costEstimated && 'est.', (costPartial || partial) && 'partial'].filter(Boolean).join(', ');
  return (
    <Noted notes={[costEstimated && ESTIMATED, costPartial && UNPRICED, partial && PARTIAL]}>
      {formatCost(costUsd)}
      {marks && <span className={styles.mark}> {marks}</span>}
    </Noted>
  );
}

export function ErrorCount({ rollup: { errors, toolErrors, apiErrors } }: FigureProps): ReactElement {
  const styles = useStyles2(getStyles);
  if (!errors) return <>0</>;
  return (
    <Noted notes={[`Tool errors: ${formatCount(toolErrors)}`, `Failed model requests: ${formatCount(apiErrors)}`]}>
      <span className={styles.error}>{formatCount(errors)}</span>
    </Noted>
  );
}

interface FiguresProps extends FigureProps {
  durationMs?: number | null;
  /** Small, with each label beside its figure. */
  compact?: boolean;
  /** More figures, shown first. */
  extra?: Record<string, ReactNode>;
}

/** Duration, model calls, tools, tokens, cost and errors, each with its label. */
export function Figures({ durationMs, compact, extra, ...figure }: FiguresProps): ReactElement {
  const styles = useStyles2(getStyles);
  const figures: Record<string, ReactNode> = {
    ...extra,
    ...(durationMs != null && { Duration: formatDuration(durationMs) }),
    'Model calls': <ModelCalls {...figure} />,
    Tools: formatCount(figure.rollup.toolCalls),
    Tokens: <TokenCount {...figure} />,
    Cost: <Cost {...figure} />,
    Errors: <ErrorCount {...figure} />,
  };
  return (
    <dl className={compact ? styles.compact : styles.large}>
      {Object.entries(figures).map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

type StyleName = 'large' | 'compact' | 'value' | 'muted' | 'mark' | 'error' | 'notes';

function getStyles({ colors, spacing, typography }: GrafanaTheme2): Record<StyleName, string> {
  const small = { fontSize: typography.bodySmall.fontSize, fontWeight: typography.fontWeightRegular };
  const list = css({
    display: 'flex',
    flexWrap: 'wrap',
    margin: 0,
    fontVariantNumeric: 'tabular-nums',
    dt: { ...small, color: colors.text.secondary },
    dd: { margin: 0 },
  });
  return {
    large: css(list, { gap: spacing(1, 4), dd: { fontSize: typography.h4.fontSize } }),
    compact: css(list, small, {
      gap: spacing(0, 1.5),
      '> div': { display: 'flex', alignItems: 'baseline', gap: spacing(0.5) },
    }),
    value: css({ whiteSpace: 'nowrap' }),
    muted: css({ ...small, color: colors.text.secondary, fontStyle: 'italic' }),
    mark: css({ ...small, color: colors.text.secondary }),
    error: css({ color: colors.error.text, fontWeight: typography.fontWeightMedium }),
    notes: css({ whiteSpace: 'pre-line' }),
  };
}
