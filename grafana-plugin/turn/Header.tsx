import { css, cx } from '@emotion/css';
import { dateTimeFormat } from '@grafana/data';
import { ClipboardButton, LinkButton, TextLink } from '@grafana/ui';
import { Fragment, type ReactElement } from 'react';
import { formatCount } from '../../schema/format';
import { Figures } from '../common/Figures';
import { hrefOf, sessionPath, turnPath } from '../common/links';
import { withParams } from '../common/params';
import { StatusBadge } from '../common/StatusBadge';
import { VendorPill } from '../common/vendors';
import { AgentBadges, Evidence, ReportedTotals } from './agents/AgentParts';
import { agentTitle, oneLine } from './model/labels';
import { useTurn } from './state/context';
import { ONE_LINE, themedStyles, useCommonStyles } from './styles';

/** A longer trail keeps its two ends. */
const MAX_CRUMBS = 6;

function Neighbour({ id, direction }: { id: string | null; direction: 'Previous' | 'Next' }): ReactElement {
  const { view } = useTurn();
  return (
    <LinkButton
      href={id ? hrefOf(withParams(turnPath(id), { tab: view.tab })) : undefined}
      role="link"
      disabled={!id}
      size="sm"
      variant="secondary"
      icon={direction === 'Next' ? 'angle-right' : 'angle-left'}
      aria-label={`${direction} turn`}
      title={`${direction} turn`}
    />
  );
}

function TurnHeading(): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { turn, elapsed } = useTurn();
  const { position, resumeCommand } = turn;
  return (
    <>
      <div className={styles.line}>
        <h1 className={styles.title}>
          Turn {formatCount(position.index)} of {formatCount(position.of)}{' '}
          <span className={styles.session}>
            in session{' '}
            <TextLink href={sessionPath(turn.sessionId, turn.vendor)} inline={false} title={turn.sessionId}>
              {turn.sessionId}
            </TextLink>
          </span>
        </h1>
        <Neighbour id={position.previousId} direction="Previous" />
        <Neighbour id={position.nextId} direction="Next" />
        <VendorPill vendor={turn.vendorInfo} version={turn.version} />
        <StatusBadge status={turn.status} />
        <span className={cx(common.note, common.grow)}>{dateTimeFormat(turn.start)}</span>
      </div>
      <div className={cx(styles.line, styles.figures)}>
        <Figures rollup={turn} durationMs={elapsed} vendor={turn.vendorInfo} />
        {resumeCommand && (
          <div className={cx(common.line, styles.resume)}>
            <span className={cx(common.code, common.note, common.grow)} title={resumeCommand}>
              {resumeCommand}
            </span>
            <ClipboardButton size="sm" variant="secondary" icon="copy" getText={() => resumeCommand}>
              Copy resume command
            </ClipboardButton>
          </div>
        )}
      </div>
    </>
  );
}

function Breadcrumb(): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { scope, pathOf } = useTurn();
  const { trail, root } = scope;
  const skipped = Math.max(trail.length - MAX_CRUMBS, 0);
  return (
    <nav aria-label="Drill-in" className={cx(common.line, styles.crumbs)}>
      {trail.map((agent, i) => {
        if (i >= 2 && i < 2 + skipped) return null;
        const last = skipped > 0 && i === 2 + skipped;
        return (
          <Fragment key={agent.id}>
            <TextLink href={pathOf(agent)} inline={false}>
              {i === 0 ? 'Turn' : last ? `… ${formatCount(skipped + 1)} more` : agentTitle(agent)}
            </TextLink>
            {' › '}
          </Fragment>
        );
      })}
      <h1 className={styles.title} aria-current="page">
        {agentTitle(root)}
      </h1>
    </nav>
  );
}

function DrillInHeading(): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { turn, scope, durationOf } = useTurn();
  const { root } = scope;
  return (
    <>
      <div className={styles.line}>
        <Breadcrumb />
        <VendorPill vendor={turn.vendorInfo} version={turn.version} />
        {root.status === 'ok' && <StatusBadge status="ok" />}
        <AgentBadges agent={root} />
        <span className={common.grow}>{oneLine(root.description)}</span>
      </div>
      <div className={cx(styles.line, styles.figures)}>
        <Figures rollup={root.rollup} durationMs={durationOf(root)} vendor={turn.vendorInfo} />
        <div className={styles.reported}>
          <ReportedTotals agent={root} explain />
        </div>
      </div>
      {scope.agents.length > 1 && (
        <div className={styles.line}>
          <span className={common.note}>With the agents below it:</span>
          <Figures compact rollup={root.subtree} vendor={turn.vendorInfo} />
        </div>
      )}
      <Evidence span={root} />
    </>
  );
}

export function Header(): ReactElement {
  const styles = useStyles();
  return (
    <header className={styles.header}>{useTurn().scope.trail.length ? <DrillInHeading /> : <TurnHeading />}</header>
  );
}

const useStyles = themedStyles(({ colors, spacing, typography }) => ({
  header: css({ display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: spacing(1) }),
  line: css({ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: spacing(0.5, 1) }),
  title: css(ONE_LINE, { ...typography.h3, margin: 0 }),
  session: css({
    ...typography.body,
    color: colors.text.secondary,
    a: { ...ONE_LINE, display: 'inline-block', maxWidth: '14ch', verticalAlign: 'baseline', overflow: 'clip' },
  }),
  crumbs: css({
    flexWrap: 'wrap',
    alignItems: 'baseline',
    color: colors.text.secondary,
    h1: { color: colors.text.primary },
  }),
  figures: css({ justifyContent: 'space-between', alignItems: 'flex-end', columnGap: spacing(4) }),
  resume: css({ flex: '1 1 200px', span: { textAlign: 'right' }, button: { flexShrink: 0 } }),
  reported: css({
    flex: '1 1 280px',
    paddingLeft: spacing(2),
    borderLeft: `1px solid ${colors.border.medium}`,
    '&:empty': { display: 'none' },
  }),
}));
