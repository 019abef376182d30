import { css, cx } from '@emotion/css';
import { Icon } from '@grafana/ui';
import { useMemo, type ReactElement } from 'react';
import { formatCount } from '../../../schema/format';
import {
  AgentBadges,
  AgentFigures,
  AgentName,
  Evidence,
  OpenAsTrace,
  ReportedTotals,
  type AgentProps,
} from '../agents/AgentParts';
import { CallStatus } from '../CallStatus';
import { Marker } from '../evaluation/Marker';
import { agentTitle, oneLine, spanExcerpt } from '../model/labels';
import { childrenOf, hasFailed, ownerOf } from '../model/scope';
import { useTurn } from '../state/context';
import { themedStyles, useCommonStyles } from '../styles';
import { Section } from '../text/blocks';
import { Excerpt } from '../text/SpanText';
import { ShowSpan } from './ShowSpan';

const MAX_NESTING = 4;
const MAX_FAILURES = 3;

/** A side call that the agent's program made for itself, such as a title. */
export function SideCall({ agent }: AgentProps): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  return (
    <div className={cx(common.line, common.note, styles.sideCall)}>
      <AgentName agent={agent} />
      <AgentBadges agent={agent} />
      <span className={common.grow}>A side call, not part of the conversation</span>
      <ShowSpan span={agent} />
    </div>
  );
}

/** The first of the agent's own calls that failed. */
function Failures({ agent }: AgentProps): ReactElement | null {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { scope } = useTurn();
  const failed = useMemo(
    () => [...childrenOf(scope, scope.byId.get(agent.id)!)].map(({ span }) => span).filter(hasFailed),
    [scope, agent.id],
  );
  if (!failed.length) return null;
  return (
    <div className={styles.failures}>
      {failed.slice(0, MAX_FAILURES).map((call) => (
        <div key={call.id} className={common.line}>
          <Icon name="exclamation-circle" size="sm" className={common.failure} />
          <span className={cx(common.grow, common.code)} title={oneLine(call.error)}>
            {call.name} {call.kind === 'tool_call' && spanExcerpt(call)}{' '}
            <span className={common.note}>{oneLine(call.error)}</span>
          </span>
          <CallStatus span={call} />
          <ShowSpan span={call} />
        </div>
      ))}
      {failed.length > MAX_FAILURES && (
        <div className={common.note}>and {formatCount(failed.length - MAX_FAILURES)} more</div>
      )}
    </div>
  );
}

/** What a subagent was given, what came back, and what it cost. */
export function AgentCard({ agent, nesting }: AgentProps & { nesting: number }): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { scope, colorOf } = useTurn();
  const launcher = ownerOf(scope.byId.get(agent.id));
  const edge = `3px ${agent.attribution === 'native' ? 'solid' : 'dashed'} ${colorOf(agent)}`;
  return (
    <article
      aria-label={agentTitle(agent)}
      className={styles.card}
      style={{ borderLeft: edge, marginLeft: 24 * (1 + Math.min(nesting, MAX_NESTING)) }}
    >
      <div className={common.line}>
        <AgentName agent={agent} />
        <AgentBadges agent={agent} />
        <Marker span={agent} />
        <span className={common.grow}>{oneLine(agent.description)}</span>
        <OpenAsTrace agent={agent} />
        <ShowSpan span={agent} />
      </div>
      {nesting > 0 && launcher && <div className={common.note}>Launched by {agentTitle(launcher)}</div>}
      <Evidence span={agent} />
      <div className={styles.exchange}>
        <Section title="Task">
          <Excerpt span={agent} field="prompt" terse height={112} />
        </Section>
        <Section title="Last message">
          <Excerpt span={agent} field="result" terse height={112} />
        </Section>
      </div>
      {agent.error && <Excerpt span={agent} field="error" height={84} />}
      <Failures agent={agent} />
      <div className={styles.figures}>
        <AgentFigures agent={agent} />
        <ReportedTotals agent={agent} />
      </div>
    </article>
  );
}

const useStyles = themedStyles(({ colors, shape, spacing }) => ({
  card: css({
    display: 'grid',
    gridTemplateColumns: 'minmax(0, 1fr)',
    gap: spacing(0.75),
    padding: spacing(1, 0, 1, 1.5),
    border: `1px solid ${colors.border.weak}`,
    borderRadius: shape.radius.default,
    '> :not(:first-child)': { marginRight: spacing(1.5) },
  }),
  exchange: css({ display: 'grid', gridTemplateColumns: 'repeat(auto-fit, minmax(220px, 1fr))', gap: spacing(1, 3) }),
  figures: css({ paddingTop: spacing(0.75), borderTop: `1px solid ${colors.border.weak}` }),
  failures: css({ '&&': { marginRight: 0 } }),
  sideCall: css({ paddingLeft: 3 }),
}));
