import { css, cx } from '@emotion/css';
import type { ReactElement } from 'react';
import {
  AgentBadges,
  AgentFigures,
  AgentName,
  Evidence,
  OpenAsTrace,
  ReportedTotals,
  type AgentProps,
} from '../agents/AgentParts';
import { agentTitle, oneLine } from '../model/labels';
import { ownerOf } from '../model/scope';
import { useTurn } from '../state/context';
import { themedStyles, useCommonStyles } from '../styles';
import { Section } from '../text/blocks';
import { Excerpt } from '../text/SpanText';
import { ShowSpan } from './ShowSpan';

const MAX_NESTING = 4;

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
        <span className={common.grow}>{oneLine(agent.description)}</span>
        <OpenAsTrace agent={agent} />
        <ShowSpan span={agent} />
      </div>
      {nesting > 0 && launcher && <div className={common.note}>Launched by {agentTitle(launcher)}</div>}
      <Evidence span={agent} />
      <div className={styles.exchange}>
        <Section title="Task">
          <Excerpt span={agent} field="prompt" height={112} />
        </Section>
        <Section title="Last message">
          <Excerpt span={agent} field="result" height={112} />
        </Section>
      </div>
      {agent.error && <Excerpt span={agent} field="error" height={84} />}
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
  sideCall: css({ paddingLeft: 3 }),
}));
