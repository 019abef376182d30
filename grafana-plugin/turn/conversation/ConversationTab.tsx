import { css, cx } from '@emotion/css';
import { Icon, TextLink } from '@grafana/ui';
import { useEffect, useMemo, useRef, useState, type ReactElement } from 'react';
import { turnPath } from '../../common/links';
import { AgentBadges } from '../agents/AgentParts';
import { CallStatus } from '../CallStatus';
import { agentTitle } from '../model/labels';
import { hasFailed, lineageOf, type ShownAgent, type ShownSpan } from '../model/scope';
import { useTurn } from '../state/context';
import { useVirtualRows } from '../state/use-virtual-rows';
import { themedStyles, useCommonStyles } from '../styles';
import { Excerpt } from '../text/SpanText';
import { VirtualItems } from '../VirtualItems';
import { AgentCard, SideCall } from './AgentCard';
import { conversationOf, type Item } from './items';
import { ShowSpan } from './ShowSpan';
import { ToolItem } from './ToolItem';

const estimatedHeight = (item: Item): number => (item.kind === 'agent' ? 180 : 80);

function PromptTitle(): ReactElement {
  const { turn, scope } = useTurn();
  const launcher = scope.trail.at(-1);
  if (launcher) return <>Task from {agentTitle(launcher)}</>;
  if (!turn.wokenBy) return <>{turn.origin === 'agent' ? 'Started by the agent, not by a person' : 'Prompt'}</>;
  const { turnId, agentId, name } = turn.wokenBy;
  return (
    <>
      Started when the background{' '}
      <TextLink href={turnPath(turnId, agentId)}>{agentTitle({ role: 'subagent', name })}</TextLink> finished
    </>
  );
}

/** The two ends of the conversation. */
function Bookend({ agent, end }: { agent: ShownAgent; end: 'prompt' | 'reply' }): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const isPrompt = end === 'prompt';
  return (
    <article aria-label={isPrompt ? 'Prompt' : 'Reply'} className={styles.bookend}>
      <div className={common.line}>
        <Icon name={isPrompt ? 'user' : 'comment-alt'} className={common.note} />
        <span className={common.name}>
          {isPrompt ? <PromptTitle /> : agent.role === 'main' ? 'Final reply' : 'Last message'}
        </span>
        {!isPrompt && <AgentBadges agent={agent} />}
        <span className={common.grow} />
        <ShowSpan span={agent} />
      </div>
      <div className={styles.bookendText}>
        <Excerpt span={agent} field={isPrompt ? 'prompt' : 'result'} height={isPrompt ? 200 : 1200} />
        {!isPrompt && agent.error && <Excerpt span={agent} field="error" height={120} />}
      </div>
    </article>
  );
}

function Message({ call }: { call: ShownSpan }): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const failed = hasFailed(call);
  return (
    <div className={cx(common.line, styles.message)}>
      <Icon name={failed ? 'exclamation-circle' : 'ai-sparkle'} className={failed ? common.failure : common.note} />
      <div className={common.column}>
        {failed && (
          <div className={common.line}>
            <span className={common.name}>{call.name}</span> <CallStatus span={call} />
          </div>
        )}
        {call.error && <Excerpt span={call} field="error" height={100} />}
        {call.result && <Excerpt span={call} field="result" height={320} />}
      </div>
      <ShowSpan span={call} />
    </div>
  );
}

function ItemView({ item }: { item: Item }): ReactElement {
  switch (item.kind) {
    case 'prompt':
    case 'reply':
      return <Bookend agent={item.span} end={item.kind} />;
    case 'message':
      return <Message call={item.span} />;
    case 'tool':
      return <ToolItem tool={item.span} launches={item.launches} />;
    case 'agent':
      return item.span.role === 'system' ? (
        <SideCall agent={item.span} />
      ) : (
        <AgentCard agent={item.span} nesting={item.nesting} />
      );
  }
}

export function ConversationTab(): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { scope, view } = useTurn();
  const items = useMemo(() => conversationOf(scope), [scope]);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualRows(items, scroller, estimatedHeight);
  // It opens at the selected span's item, or at the card of the subagent that holds it.
  const [opensAt] = useState(() => {
    const lineage = new Set([...lineageOf(scope.byId.get(view.span))].map(({ span }) => span.id));
    return items.findLastIndex(({ id }) => lineage.has(id));
  });
  useEffect(() => {
    if (opensAt > 0) virtualizer.scrollToIndex(opensAt, { align: 'center' });
  }, [opensAt, virtualizer]);

  return (
    <div ref={scroller} className={common.scroller}>
      <VirtualItems virtualizer={virtualizer} rows={items}>
        {(item) => (
          <div className={styles.item} data-kind={item.kind}>
            <ItemView item={item} />
          </div>
        )}
      </VirtualItems>
    </div>
  );
}

const useStyles = themedStyles(({ colors, shape, spacing }) => ({
  item: css({
    maxWidth: 1100,
    margin: '0 auto',
    padding: spacing(0.5, 2, 0.5, 3.5),
    '&[data-kind=agent]': { paddingTop: 0, paddingBottom: spacing(1) },
    '&[data-kind=prompt], &[data-kind=reply]': { padding: spacing(1.5, 2) },
  }),
  bookend: css({
    padding: spacing(1, 0, 1.5, 1.5),
    borderRadius: shape.radius.default,
    background: colors.background.secondary,
  }),
  bookendText: css({
    display: 'grid',
    gridTemplateColumns: 'minmax(0, 1fr)',
    gap: spacing(1),
    margin: spacing(0.25, 1.5, 0, 3),
  }),
  message: css({ alignItems: 'flex-start', '> svg': { marginTop: 3 } }),
}));
