import { css } from '@emotion/css';
import { dateTimeFormat, type GrafanaTheme2 } from '@grafana/data';
import { Icon, Link, useStyles2, type IconName } from '@grafana/ui';
import type { ReactElement, ReactNode } from 'react';
import type { VendorInfo } from '../../schema/api';
import { formatCount } from '../../schema/format';
import type { Context } from '../../schema/turn';
import { Chip } from '../common/Chip';
import { NotExported } from '../common/Figures';
import { useTimeRange } from '../common/time-range';

/** A cell's value, with a quieter line below it. */
export function TwoLines({ children, below }: { children: ReactNode; below: ReactNode }): ReactElement {
  const styles = useStyles2(getStyles);
  return (
    <div className={styles.lines}>
      <div>{children}</div>
      {below && <div className={styles.quiet}>{below}</div>}
    </div>
  );
}

export function When({ time }: { time: number }): ReactElement {
  const { timeZone } = useTimeRange();
  const as = (format: string): string => dateTimeFormat(time, { format, timeZone });
  return (
    <time dateTime={new Date(time).toISOString()}>
      <TwoLines below={as('YYYY-MM-DD')}>{as('HH:mm:ss')}</TwoLines>
    </time>
  );
}

export function SubagentsChip({ count, types = [] }: { count: number; types?: string[] }): ReactElement | null {
  if (!count) return null;
  return <Chip icon="sitemap" text={`subagents ${formatCount(count)}`} title={types.join(', ')} />;
}

const CONTEXT_ICONS: Record<keyof Context, IconName> = {
  repository: 'folder',
  branch: 'code-branch',
  user: 'user',
  team: 'users-alt',
};

/** Who ran it and on what, as far as that is known. */
export function ContextTags({ context }: { context: Context }): ReactElement {
  const styles = useStyles2(getStyles);
  const known = (Object.keys(CONTEXT_ICONS) as (keyof Context)[]).filter((name) => context[name]);
  return (
    <>
      {known.map((name) => (
        <span key={name} className={styles.tag} title={`${name}: ${context[name]}`}>
          <Icon name={CONTEXT_ICONS[name]} size="xs" /> {context[name]}
        </span>
      ))}
    </>
  );
}

interface PromptCellProps {
  path: string;
  prompt: string | null;
  expired?: boolean;
  /** The link's text when there is no prompt. */
  fallback: string;
  vendor: VendorInfo;
  children?: ReactNode;
}

export function PromptCell({ path, prompt, expired, fallback, vendor, children }: PromptCellProps): ReactElement {
  const styles = useStyles2(getStyles);
  return (
    <>
      <div className={styles.row}>
        <Link href={path} className={styles.prompt} title={prompt ?? undefined}>
          {prompt?.trim() || fallback}
        </Link>
        {prompt === null && (
          <span className={styles.quiet}>
            Prompt: {expired ? <i>Expired, by text retention</i> : <NotExported field="prompt" vendor={vendor} />}
          </span>
        )}
      </div>
      <div className={styles.row}>{children}</div>
    </>
  );
}

type StyleName = 'lines' | 'quiet' | 'row' | 'prompt' | 'tag';

function getStyles({ colors, spacing, typography }: GrafanaTheme2): Record<StyleName, string> {
  const cut = css({ overflow: 'hidden', textOverflow: 'ellipsis', whiteSpace: 'nowrap' });
  const quiet = css({ ...typography.bodySmall, color: colors.text.secondary });
  return {
    lines: css({ '> div': { whiteSpace: 'nowrap' }, fontVariantNumeric: 'tabular-nums' }),
    quiet,
    row: css({
      display: 'flex',
      alignItems: 'center',
      gap: spacing(1.5),
      whiteSpace: 'nowrap',
      '& + &:not(:empty)': { marginTop: 2 },
    }),
    prompt: css(cut, {
      fontWeight: typography.fontWeightMedium,
      ':hover': { color: colors.text.link, textDecoration: 'underline' },
    }),
    tag: css(cut, quiet),
  };
}
