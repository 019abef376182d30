import { css } from '@emotion/css';
import type { ReactElement } from 'react';
import type { ContextGrowth, ContextReply } from '../../../schema/evaluation';
import { formatCost, formatCount, formatTokens } from '../../../schema/format';
import { useLoaded } from '../../common/api';
import { NotExported } from '../../common/Figures';
import { ErrorState, Loading } from '../../common/states';
import { AgentName } from '../agents/AgentParts';
import { spanExcerpt } from '../model/labels';
import { useTurn } from '../state/context';
import { ENDED_POLL_MS } from '../state/use-live-turn';
import { themedStyles, useCommonStyles } from '../styles';
import { ContextChart, sizeOf } from './ContextChart';
import { FirstFew } from './FirstFew';
import { SpanLink } from './SpanLink';
import { useEvaluationStyles } from './styles';

function Growth({ growth }: { growth: ContextGrowth[] }): ReactElement {
  const [styles, common] = [useEvaluationStyles(), useCommonStyles()];
  const { byId } = useTurn().scope;
  const shown = growth.filter(({ spanId }) => byId.has(spanId));
  if (!shown.length) return <span className={common.note}>No tool result grew its context.</span>;
  return (
    <table className={styles.table}>
      <thead>
        <tr>
          <th>Tool result</th>
          <th>Tokens, est.</th>
          <th>Times read</th>
          <th>Cost, est.</th>
        </tr>
      </thead>
      <tbody>
        {shown.map(({ spanId, tokens, calls, costUsd }) => (
          <tr key={spanId}>
            <td>
              <SpanLink id={spanId} />
            </td>
            <td>{formatTokens(tokens)}</td>
            <td>{formatCount(calls)}</td>
            <td>{costUsd === null ? <i className={common.note}>No price</i> : formatCost(costUsd)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function TokenUse(): ReactElement {
  const [own, styles, common] = [useStyles(), useEvaluationStyles(), useCommonStyles()];
  const { api, turn, scope, colorOf } = useTurn();
  const running = turn.status === 'running';
  const { data, error, reload } = useLoaded(
    running ? turn.id : `${turn.id} ${turn.revision}`,
    (_, signal) => api.get<ContextReply>(`turns/${turn.id}/context`, undefined, signal),
    { keepPrevious: true, refreshMs: running ? ENDED_POLL_MS : undefined },
  );
  if (error) return <ErrorState error={error} onRetry={reload} />;
  if (!data) return <Loading />;

  const contexts = data.agents.flatMap((context) => {
    const agent = scope.byId.get(context.agentId)?.span;
    return agent?.kind === 'agent' && agent.role !== 'system' ? [{ ...context, agent }] : [];
  });
  if (!contexts.length) {
    if (scope.root.rollup.llmCalls === 0) return <span className={common.note}>No model call has returned usage.</span>;
    return <NotExported field="llmCalls" vendor={turn.vendorInfo} explain />;
  }
  const most = contexts.flatMap(({ calls }) => calls).reduce((max, call) => Math.max(max, sizeOf(call)), 0);
  return (
    <>
      <span className={common.note}>
        Each bar is what one model call read; its pale part came from the cache. The figures for tool results are
        estimates: the growth between two calls, divided by the results’ lengths, and priced in every call that read it.
      </span>
      <FirstFew items={contexts} count={6}>
        {({ agent, calls, growth }) => (
          <article key={agent.id} className={styles.card}>
            <div className={common.line}>
              <AgentName agent={agent} />
              {agent.role === 'subagent' && <span className={common.grow}>{spanExcerpt(agent)}</span>}
            </div>
            <div className={own.sides}>
              <ContextChart calls={calls} color={colorOf(agent)} most={most} />
              <div>
                <Growth growth={growth} />
              </div>
            </div>
          </article>
        )}
      </FirstFew>
    </>
  );
}

const useStyles = themedStyles(({ spacing }) => ({
  sides: css({
    display: 'flex',
    flexWrap: 'wrap',
    gap: spacing(1, 3),
    '> :first-child': { flex: '2 1 300px' },
    '> :last-child': { flex: '3 1 420px' },
  }),
}));
