import { css, cx } from '@emotion/css';
import { colorManipulator } from '@grafana/data';
import { Button } from '@grafana/ui';
import { useLayoutEffect, useRef, useState, type ReactElement, type ReactNode } from 'react';
import type { DiffLine } from '../model/edits';
import { themedStyles, useCommonStyles } from '../styles';

// eslint-disable-next-line no-control-regex -- terminal colour codes start with ESC
const COLOR_CODE = /\x1b\[[\d;]*m/g;

export function Code({ text, failed }: { text: string; failed?: boolean }): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  return (
    <div className={cx(common.code, styles.block, failed && styles.failed)}>
      {text.replace(COLOR_CODE, '').trimEnd()}
    </div>
  );
}

const DIFF_TAGS = { added: 'ins', removed: 'del', same: 'span', heading: 'b' } as const;
const DIFF_MARKS = { added: '+ ', removed: '- ', same: '  ', heading: '' };

export function Diff({ lines }: { lines: readonly DiffLine[] }): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  // One element for each run of like lines, since a written file can have a great many.
  const runs: DiffLine[] = [];
  for (const { change, text } of lines) {
    const run = runs.at(-1);
    if (run?.change === change) run.text += `\n${DIFF_MARKS[change]}${text}`;
    else runs.push({ change, text: DIFF_MARKS[change] + text });
  }
  return (
    <div className={cx(common.code, styles.block, styles.diff)}>
      {runs.map(({ change, text }, i) => {
        const Tag = DIFF_TAGS[change];
        return <Tag key={i}>{text}</Tag>;
      })}
    </div>
  );
}

interface ClampProps {
  /** The most that is shown at first, in pixels. */
  height: number;
  /** There is more than the children hold, and opening fetches it. */
  more?: boolean;
  children: (open: boolean) => ReactNode;
}

/** Shows the start of something long, with a button for the rest. */
export function Clamp({ height, more, children }: ClampProps): ReactElement {
  const styles = useStyles();
  const box = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);
  const [overflows, setOverflows] = useState(false);
  useLayoutEffect(() => {
    const content = box.current!;
    const measure = (): void => setOverflows(content.offsetHeight > height);
    const observer = new ResizeObserver(measure);
    observer.observe(content);
    measure();
    return () => observer.disconnect();
  }, [height]);
  return (
    <div>
      <div
        className={cx(styles.clamp, overflows && !open && styles.faded)}
        style={{ maxHeight: open ? undefined : height }}
      >
        <div ref={box}>{children(open)}</div>
      </div>
      {(overflows || more || open) && (
        <Button
          size="sm"
          fill="text"
          icon={open ? 'angle-up' : 'angle-down'}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          {open ? 'Show less' : 'Show all'}
        </Button>
      )}
    </div>
  );
}

/** Names and values. A value that is not text is shown as JSON, and one that is absent is left out. */
export function KeyValues({ values }: { values: object }): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const entries = Object.entries(values).filter(([, value]) => value !== undefined);
  return (
    <dl className={styles.pairs}>
      {entries.map(([name, value]) => (
        <div key={name}>
          <dt className={common.note}>{name}</dt>
          <dd className={common.code}>{typeof value === 'string' ? value : JSON.stringify(value, null, 2)}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }): ReactElement {
  const styles = useStyles();
  return (
    <div className={styles.section}>
      <h3>{title}</h3>
      {children}
    </div>
  );
}

/** Its content is drawn only while it is open. */
export function Disclosure({ summary, children }: { summary: ReactNode; children: () => ReactNode }): ReactElement {
  const styles = useStyles();
  const [open, setOpen] = useState(false);
  return (
    <details className={styles.disclosure} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {open && <div>{children()}</div>}
    </details>
  );
}

const useStyles = themedStyles(({ colors, shape, spacing, typography }) => ({
  block: css({
    padding: spacing(0.5, 1),
    borderRadius: shape.radius.default,
    background: colors.mode === 'dark' ? colors.background.canvas : colors.background.secondary,
    whiteSpace: 'pre-wrap',
    overflowWrap: 'anywhere',
  }),
  failed: css({
    background: colorManipulator.alpha(colors.error.main, 0.1),
    boxShadow: `inset 2px 0 ${colors.error.border}`,
  }),
  diff: css({
    padding: spacing(0.5, 0),
    '> *': { display: 'block', padding: spacing(0, 1), textDecoration: 'none' },
    ins: { background: colorManipulator.alpha(colors.success.main, 0.22) },
    del: { background: colorManipulator.alpha(colors.error.main, 0.2) },
    b: { color: colors.text.secondary, fontWeight: typography.fontWeightRegular },
  }),
  clamp: css({ overflow: 'hidden' }),
  faded: css({ maskImage: 'linear-gradient(black calc(100% - 20px), transparent)' }),
  pairs: css({
    margin: 0,
    '> div': {
      display: 'grid',
      gridTemplateColumns: 'minmax(0, min(38%, 240px)) minmax(0, 1fr)',
      gap: spacing(1),
      padding: spacing(0.25, 0),
      borderBottom: `1px solid ${colors.border.weak}`,
      overflowWrap: 'anywhere',
    },
    dt: { fontWeight: typography.fontWeightRegular },
    dd: { margin: 0, whiteSpace: 'pre-wrap' },
  }),
  section: css({
    minWidth: 0,
    '> h3': {
      ...typography.bodySmall,
      margin: spacing(0, 0, 0.5),
      color: colors.text.secondary,
      fontWeight: typography.fontWeightMedium,
    },
  }),
  disclosure: css({
    '> summary': {
      display: 'list-item',
      padding: spacing(0.25, 0),
      cursor: 'pointer',
      overflow: 'hidden',
      textOverflow: 'ellipsis',
      whiteSpace: 'nowrap',
    },
    '> summary:hover': { background: colors.action.hover },
    '> div': { padding: spacing(0.5, 0, 1, 2) },
  }),
}));
