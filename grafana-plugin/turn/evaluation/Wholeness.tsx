import { Stack } from '@grafana/ui';
import type { ReactElement } from 'react';
import { formatCount, plural } from '../../../schema/format';
import { totalTokens } from '../../../schema/rollup';
import type { Source } from '../../../schema/turn';
import { Chip } from '../../common/Chip';
import { SOURCE_NAMES } from '../MetadataTab';
import { useTurn } from '../state/context';
import { useCommonStyles } from '../styles';
import { FirstFew } from './FirstFew';
import { SpanLink } from './SpanLink';
import { useEvaluationStyles } from './styles';

const LIVE_SOURCES: Source[] = ['span', 'log', 'hook'];

function Verdict(): ReactElement {
  const { turn } = useTurn();
  if (turn.partial) return <div>No. Its sums are partial, and the true figures may be higher.</div>;
  if (turn.status === 'running') return <div>It is still running. Nothing is known to be missing so far.</div>;
  if (totalTokens(turn.tokens) === null)
    return <div>Nothing is known to be lost, but no source reported its tokens.</div>;
  return (
    <div>{turn.gaps.length ? 'Its sums are whole, as far as can be told.' : 'Nothing is known to be missing.'}</div>
  );
}

/** What the vendor says that each subagent used, beside what its calls add up to. */
function ReportedTotals(): ReactElement | null {
  const [styles, common] = [useEvaluationStyles(), useCommonStyles()];
  const { turn, scope } = useTurn();
  const { label, reportedTotals } = turn.vendorInfo;
  const agents = scope.agents.filter((agent) => agent.reported);
  if (!agents.length) return null;
  const count = (value: number | null, partial?: boolean): ReactElement => (
    <td>
      {value === null ? <i className={common.note}>Not exported</i> : `${partial ? '≥ ' : ''}${formatCount(value)}`}
    </td>
  );
  return (
    <>
      <FirstFew
        items={agents}
        count={10}
        around={(rows) => (
          <table className={styles.table}>
            <thead>
              <tr>
                <th>Subagent</th>
                <th>Our tokens</th>
                <th>Vendor’s tokens</th>
                <th>Our tools</th>
                <th>Vendor’s tools</th>
              </tr>
            </thead>
            <tbody>{rows}</tbody>
          </table>
        )}
      >
        {({ id, rollup, reported }) => (
          <tr key={id}>
            <td>
              <SpanLink id={id} />
            </td>
            {count(totalTokens(rollup.tokens), rollup.partial)}
            {count(reported!.totalTokens)}
            {count(rollup.toolCalls)}
            {count(reported!.totalToolUses)}
          </tr>
        )}
      </FirstFew>
      <span className={common.note}>
        The totals that {label} reports are never added to ours. {reportedTotals}
      </span>
    </>
  );
}

export function Wholeness(): ReactElement {
  const common = useCommonStyles();
  const { turn } = useTurn();
  return (
    <>
      <Verdict />
      {turn.gaps.map(({ message, affectsSums }) => (
        <div key={message} className={common.line}>
          <span>
            <Chip color={affectsSums ? 'orange' : undefined} text={affectsSums ? 'Missing' : 'Note'} /> {message}
          </span>
        </div>
      ))}
      <Stack wrap="wrap">
        {[...new Set([...LIVE_SOURCES, ...(Object.keys(turn.sources) as Source[])])].map((source) => {
          const count = turn.sources[source];
          const text = `${SOURCE_NAMES[source]}: ${count ? plural(count, 'record') : 'none'}`;
          return <Chip key={source} icon={count ? 'check' : 'minus'} text={text} />;
        })}
      </Stack>
      <ReportedTotals />
    </>
  );
}
