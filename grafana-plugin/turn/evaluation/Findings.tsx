import { cx } from '@emotion/css';
import type { ReactElement } from 'react';
import type { Finding } from '../../../schema/evaluation';
import { FindingsChip } from '../../common/remarks';
import { agentCaption } from '../model/labels';
import { useTurn } from '../state/context';
import { useCommonStyles } from '../styles';
import { FirstFew } from './FirstFew';
import { SpanLink } from './SpanLink';
import { useEvaluationStyles } from './styles';

function FindingCard({ finding: { kind, agentId, message, spanIds } }: { finding: Finding }): ReactElement {
  const [styles, common] = [useEvaluationStyles(), useCommonStyles()];
  const agent = useTurn().scope.byId.get(agentId)?.span;
  return (
    <article className={styles.card}>
      <div className={common.line}>
        <FindingsChip kinds={[kind]} />
        {agent?.kind === 'agent' && kind !== 'edit-conflict' && !spanIds.includes(agentId) && (
          <span className={cx(common.grow, common.note)}>in {agentCaption(agent)}</span>
        )}
      </div>
      <div>{message}</div>
      <FirstFew items={spanIds} count={4}>
        {(id) => <SpanLink key={id} id={id} />}
      </FirstFew>
    </article>
  );
}

export function Findings({ findings }: { findings: Finding[] }): ReactElement {
  return (
    <FirstFew items={findings} count={10}>
      {(finding) => (
        <FindingCard key={`${finding.kind} ${finding.spanIds[0]} ${finding.spanIds[1]}`} finding={finding} />
      )}
    </FirstFew>
  );
}
