import { css, cx } from '@emotion/css';
import { colorManipulator } from '@grafana/data';
import { Icon } from '@grafana/ui';
import type { ReactElement } from 'react';
import { formatTokens, plural } from '../../../schema/format';
import { totalTokens } from '../../../schema/rollup';
import { NOT_EXPORTED } from '../../common/Figures';
import { AgentBadges, AgentFigures, AgentName, AttributionTag, Evidence, OpenAsTrace } from '../agents/AgentParts';
import { CallStatus } from '../CallStatus';
import { Marker } from '../evaluation/Marker';
import { LogText } from '../logs/LogText';
import { failuresIn, spanExcerpt } from '../model/labels';
import {
  hasChildren,
  hasFailed,
  lineageOf,
  ownerOf,
  type Hidden,
  type ShownAgent,
  type ShownSpan,
} from '../model/scope';
import { useTurn } from '../state/context';
import { ONE_LINE, themedStyles, useCommonStyles } from '../styles';
import { Bar } from './Bar';
import { EVIDENCE_HEIGHT, heightOf, indentOf, LINE_HEIGHT, MAX_INDENT_LEVEL, NAME_WIDTH } from './geometry';
import type { Row, SpanRow } from './rows';
import type { TimeWindow } from './time-window';

/** A line in the colour of each agent that the row is inside. It is dashed unless the nesting is native. */
function Guides({ row }: { row: Row }): ReactElement {
  const styles = useStyles();
  const { colorOf } = useTurn();
  const above = [...lineageOf(row.log ? row.node : row.node.parent)].slice(0, row.level).reverse();
  return (
    <>
      {above.slice(0, MAX_INDENT_LEVEL).map(({ span }, level) => {
        if (span.kind !== 'agent') return null;
        const borderLeft = `2px ${span.attribution === 'native' ? 'solid' : 'dashed'} ${colorOf(span)}`;
        return <span key={span.id} className={styles.guide} style={{ left: indentOf(level) + 8, borderLeft }} />;
      })}
    </>
  );
}

function Folded({ hidden }: { hidden: Hidden }): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const failures = failuresIn(hidden);
  return (
    <span className={cx(styles.fixed, failures ? common.failure : common.note)}>
      {failures ? `${failures} inside` : plural(hidden.rows, 'row')}
    </span>
  );
}

function CallLabel({ span, owner }: { span: ShownSpan; owner: ShownAgent }): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const tokens = span.kind === 'llm_call' && span.tokens && totalTokens(span.tokens);
  const isTool = span.kind === 'tool_call';
  const [failed, excerpt] = [hasFailed(span), spanExcerpt(span)];
  const standsIn = span.kind === 'tool_call' && span.placeholder;
  const unexported = isTool && !standsIn && !excerpt && span.input === null && !span.textExpired;
  const placedOtherwise = span.attribution !== 'native' && span.attribution !== owner.attribution;
  return (
    <>
      <Icon
        size="sm"
        name={failed ? 'exclamation-circle' : isTool ? 'brackets-curly' : 'ai-sparkle'}
        className={failed ? common.failure : common.note}
      />
      <span className={common.grow} title={`${span.name} ${excerpt}`}>
        <span className={standsIn ? styles.standIn : isTool ? common.name : common.note}>{span.name}</span>{' '}
        <span className={cx(isTool ? common.code : styles.said, styles.excerpt)}>{excerpt}</span>
        {unexported && <i className={common.note}>{NOT_EXPORTED}</i>}
      </span>
      {(placedOtherwise || span.transcript === 'step') && <AttributionTag span={span} />}
      <CallStatus span={span} />
      {typeof tokens === 'number' && <span className={cx(common.note, styles.fixed)}>{formatTokens(tokens)} tok</span>}
    </>
  );
}

function SpanLines({ row, window, onToggle }: Pick<Props, 'window' | 'onToggle'> & { row: SpanRow }): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { colorOf, durationOf } = useTurn();
  const { node, level, folded } = row;
  const { span } = node;
  const agent = span.kind === 'agent' ? span : ownerOf(node)!;
  const below = { paddingLeft: indentOf(level) + 22 };
  return (
    <>
      <div className={styles.line}>
        <div className={styles.label} style={{ paddingLeft: indentOf(level) }}>
          {hasChildren(node) ? (
            <button
              type="button"
              tabIndex={-1}
              className={styles.chevron}
              aria-label={folded ? 'Expand' : 'Collapse'}
              onClick={(event) => {
                event.stopPropagation();
                onToggle();
              }}
            >
              <Icon name={folded ? 'angle-right' : 'angle-down'} />
            </button>
          ) : (
            <span className={styles.chevron} />
          )}
          {span.kind === 'agent' ? (
            <>
              <AgentName agent={span} />
              {level > MAX_INDENT_LEVEL && (
                <span className={cx(common.note, styles.fixed)}>depth {Math.ceil(node.depth / 2)}</span>
              )}
              <AgentBadges agent={span} />
              <span className={cx(common.grow, styles.excerpt)}>{spanExcerpt(span)}</span>
            </>
          ) : (
            <CallLabel span={span} owner={agent} />
          )}
          <Marker span={span} />
          {folded && <Folded hidden={folded} />}
        </div>
        <Bar span={span} color={colorOf(agent)} window={window} />
      </div>
      {span.kind === 'agent' && (
        <div style={below} className={styles.below}>
          <div className={styles.figures} data-timed={durationOf(span) !== null}>
            <AgentFigures agent={span} />
            <OpenAsTrace agent={span} />
          </div>
          {span.attribution !== 'native' && <Evidence span={span} className={styles.evidence} />}
        </div>
      )}
    </>
  );
}

interface Props {
  row: Row;
  domId: string;
  top: number;
  window: TimeWindow;
  selected: boolean;
  found: boolean;
  onSelect: () => void;
  onToggle: () => void;
}

export function RowView({ row, domId, top, window, selected, found, onSelect, onToggle }: Props): ReactElement {
  const styles = useStyles();
  return (
    <div
      id={domId}
      role="treeitem"
      aria-level={row.level + 1}
      aria-selected={selected}
      aria-expanded={!row.log && hasChildren(row.node) ? !row.folded : undefined}
      data-kind={row.log ? 'log' : row.node.span.kind}
      data-found={found || undefined}
      className={styles.row}
      style={{ top, height: heightOf(row) }}
      onClick={(event) => (event.target as Element).closest('a') ?? onSelect()}
    >
      <Guides row={row} />
      {row.log ? (
        <div className={styles.log} style={{ paddingLeft: indentOf(row.level) + 22 }}>
          <LogText log={row.log} />
        </div>
      ) : (
        <SpanLines row={row} window={window} onToggle={onToggle} />
      )}
    </div>
  );
}

const useStyles = themedStyles(({ colors, spacing, typography }) => ({
  row: css({
    position: 'absolute',
    width: '100%',
    overflow: 'hidden',
    cursor: 'pointer',
    '&[data-kind=agent]': { background: colors.background.secondary, boxShadow: `inset 0 1px ${colors.border.weak}` },
    '&[data-found]': { background: colorManipulator.alpha(colors.warning.main, 0.14) },
    '&:hover': { backgroundImage: `linear-gradient(${colorManipulator.alpha(colors.text.primary, 0.05)} 0 0)` },
    '&[aria-selected=true]': {
      background: colorManipulator.alpha(colors.primary.main, 0.12),
      boxShadow: `inset 0 0 0 1px ${colors.primary.border}`,
    },
  }),
  guide: css({ position: 'absolute', top: 0, bottom: 0, opacity: 0.6 }),
  line: css({ display: 'flex', height: LINE_HEIGHT }),
  label: css({
    display: 'flex',
    alignItems: 'center',
    gap: spacing(0.5),
    flex: `0 0 ${NAME_WIDTH}`,
    paddingRight: spacing(1),
    overflow: 'hidden',
    '> svg': { flexShrink: 0 },
  }),
  chevron: css({
    display: 'flex',
    alignItems: 'center',
    flex: '0 0 18px',
    height: '100%',
    padding: 0,
    border: 0,
    background: 'none',
  }),
  fixed: css({ flexShrink: 0, whiteSpace: 'nowrap', paddingLeft: spacing(0.5) }),
  excerpt: css({ marginLeft: spacing(0.5) }),
  said: css({ fontSize: typography.bodySmall.fontSize }),
  standIn: css({ color: colors.text.secondary, fontStyle: 'italic' }),
  below: css({ containerType: 'inline-size' }),
  figures: css({
    display: 'flex',
    alignItems: 'center',
    gap: spacing(1),
    height: 24,
    paddingRight: spacing(1),
    // Where room is short, the link keeps only its icon, and then the duration is left to the bar.
    '@container (max-width: 680px)': { '> a > span': { display: 'none' } },
    '@container (max-width: 590px)': { '&[data-timed=true] dl > :first-child': { display: 'none' } },
    '&& dl': { flexWrap: 'nowrap', overflow: 'hidden', whiteSpace: 'nowrap' },
    // A figure that was not exported gives way first, so that the errors stay in sight.
    'dl > div:has(dd > span):not(:last-child), dd': ONE_LINE,
    'dd > span': { whiteSpace: 'nowrap' },
  }),
  evidence: css(ONE_LINE, { lineHeight: `${EVIDENCE_HEIGHT}px` }),
  log: css(ONE_LINE, { lineHeight: `${LINE_HEIGHT}px` }),
}));
