// The pieces that describe an agent, wherever it is shown.
import { css, cx } from '@emotion/css';
import { LinkButton } from '@grafana/ui';
import { memo, type ReactElement } from 'react';
import { formatCount, plural } from '../../../schema/format';
import { Chip } from '../../common/Chip';
import { Figures } from '../../common/Figures';
import { hrefOf } from '../../common/links';
import { StatusBadge } from '../../common/StatusBadge';
import { agentCaption, agentTitle, ATTRIBUTIONS, evidenceOf } from '../model/labels';
import type { ShownAgent, ShownSpan } from '../model/scope';
import { useTurn } from '../state/context';
import { themedStyles, useCommonStyles } from '../styles';

export interface AgentProps {
  agent: ShownAgent;
}

export function AgentName({ agent }: AgentProps): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { colorOf } = useTurn();
  return (
    <span className={cx(common.name, styles.name)} title={agentTitle(agent)}>
      <span className={styles.swatch} style={{ background: colorOf(agent) }} />
      {agentTitle(agent)}
    </span>
  );
}

/** Only what is out of the ordinary. */
export function AgentBadges({ agent }: AgentProps): ReactElement {
  const styles = useStyles();
  return (
    <span className={styles.badges}>
      {agent.status !== 'ok' && <StatusBadge status={agent.status} />}
      {agent.background && <Chip text="background" title="Its launcher went on without waiting" />}
      {agent.resumed && <Chip text="resumed" title="It goes on from an earlier run" />}
    </span>
  );
}

/** Its tooltips are the dearest part of a row to draw, and every key press draws the rows. */
const SteadyFigures = memo(Figures);

/** The agent's own calls. Those of the agents below it are theirs. */
export function AgentFigures({ agent }: AgentProps): ReactElement {
  const { turn, durationOf } = useTurn();
  return <SteadyFigures compact rollup={agent.rollup} durationMs={durationOf(agent)} vendor={turn.vendorInfo} />;
}

export function ReportedTotals({
  agent: { reported },
  explain,
}: AgentProps & { explain?: boolean }): ReactElement | null {
  const common = useCommonStyles();
  const { label, reportedTotals } = useTurn().turn.vendorInfo;
  if (!reported) return null;
  const { totalTokens, totalToolUses } = reported;
  const claims = [
    totalTokens !== null && `${formatCount(totalTokens)} tokens`,
    totalToolUses !== null && plural(totalToolUses, 'tool use'),
  ];
  return (
    <div className={common.note} title={explain ? undefined : reportedTotals}>
      {label} reports {claims.filter(Boolean).join(' and ')} (not in our sums).{explain && ` ${reportedTotals ?? ''}`}
    </div>
  );
}

export function OpenAsTrace({ agent }: AgentProps): ReactElement | null {
  const { scope, pathOf } = useTurn();
  const styles = useStyles();
  if (agent.role !== 'subagent' || agent.id === scope.root.id) return null;
  return (
    <LinkButton
      className={styles.open}
      href={hrefOf(pathOf(agent))}
      aria-label={`Open as trace: ${agentCaption(agent)}`}
      title="Open as trace"
      size="sm"
      fill="text"
      icon="sitemap"
    >
      Open as trace
    </LinkButton>
  );
}

export function AttributionTag({ span }: { span: ShownSpan }): ReactElement {
  const styles = useStyles();
  return (
    <span className={styles.tag} title={evidenceOf(span)}>
      {span.transcript === 'step' ? 'from transcript' : ATTRIBUTIONS[span.attribution].label}
    </span>
  );
}

/** Says how a row's place is known, unless the agent's own telemetry gives it. */
export function Evidence({ span, className }: { span: ShownSpan; className?: string }): ReactElement | null {
  const common = useCommonStyles();
  if (span.attribution === 'native' && !span.evidence) return null;
  return (
    <div className={cx(common.note, className)} title={evidenceOf(span)}>
      {span.attribution !== 'native' && <AttributionTag span={span} />} {evidenceOf(span)}
    </div>
  );
}

const useStyles = themedStyles(({ colors, shape, spacing }) => ({
  name: css({ flex: '0 0 auto', maxWidth: '100%' }),
  swatch: css({ display: 'inline-block', width: 9, height: 9, marginRight: spacing(0.75), borderRadius: 2 }),
  badges: css({ display: 'inline-flex', gap: spacing(0.5), flexShrink: 0, '&:empty': { display: 'none' } }),
  open: css({ flexShrink: 0 }),
  tag: css({
    flexShrink: 0,
    padding: spacing(0, 0.5),
    border: `1px dashed ${colors.warning.text}`,
    borderRadius: shape.radius.default,
    color: colors.text.primary,
    fontSize: 11,
    lineHeight: '15px',
    whiteSpace: 'nowrap',
  }),
}));
