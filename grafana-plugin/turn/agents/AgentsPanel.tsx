import { css, cx } from '@emotion/css';
import { Text } from '@grafana/ui';
import { useRef, type ReactElement } from 'react';
import { plural } from '../../../schema/format';
import { NOT_EXPORTED } from '../../common/Figures';
import { Marker } from '../evaluation/Marker';
import { spanExcerpt } from '../model/labels';
import { useTurn } from '../state/context';
import { useVirtualRows } from '../state/use-virtual-rows';
import { ONE_LINE, themedStyles, useCommonStyles } from '../styles';
import { VirtualItems } from '../VirtualItems';
import {
  AgentBadges,
  AgentFigures,
  AgentName,
  AttributionTag,
  OpenAsTrace,
  ReportedTotals,
  type AgentProps,
} from './AgentParts';

const MAX_NESTING = 4;
const estimatedHeight = (): number => 110;

function Entry({ agent }: AgentProps): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { scope, showSpan } = useTurn();
  const nesting = Math.min(Math.ceil(scope.byId.get(agent.id)!.depth / 2), MAX_NESTING);
  return (
    <div className={styles.entry} style={{ paddingLeft: 12 + nesting * 10 }}>
      <div className={cx(common.line, styles.heading)}>
        <button type="button" className={styles.name} title="Show span" onClick={() => showSpan(agent.id)}>
          <AgentName agent={agent} />
        </button>
        <AgentBadges agent={agent} />
        <Marker span={agent} />
        {agent.attribution !== 'native' && <AttributionTag span={agent} />}
      </div>
      {agent.role === 'subagent' && (
        <div className={common.line}>
          <span className={cx(common.grow, styles.task)} title={spanExcerpt(agent)}>
            {spanExcerpt(agent)}
          </span>
          <OpenAsTrace agent={agent} />
        </div>
      )}
      <AgentFigures agent={agent} />
      <ReportedTotals agent={agent} />
    </div>
  );
}

export function AgentsPanel(): ReactElement {
  const common = useCommonStyles();
  const { scope, turn } = useTurn();
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualRows(scope.agents, scroller, estimatedHeight);
  const noSubagents = !turn.subagents && turn.vendorInfo.notExported.subagents;
  return (
    <section aria-label="Agents" className={common.column}>
      <div className={common.toolbar}>
        <Text element="h2" variant="h6">
          Agents
        </Text>
        <span className={common.note}>{plural(scope.agents.length, 'agent')}, each with its own calls</span>
        {noSubagents && (
          <div className={common.note}>
            Subagents: {NOT_EXPORTED}. {noSubagents}
          </div>
        )}
      </div>
      <div ref={scroller} className={common.scroller}>
        <VirtualItems virtualizer={virtualizer} rows={scope.agents}>
          {(agent) => <Entry agent={agent} />}
        </VirtualItems>
      </div>
    </section>
  );
}

const useStyles = themedStyles(({ colors, spacing, typography }) => ({
  entry: css({
    display: 'grid',
    gridTemplateColumns: 'minmax(0, 1fr)',
    gap: 2,
    padding: spacing(1, 1, 1.25),
    borderBottom: `1px solid ${colors.border.weak}`,
  }),
  heading: css({ flexWrap: 'wrap', gap: spacing(0, 0.5), minHeight: 24 }),
  name: css(ONE_LINE, { padding: 0, border: 0, background: 'none', '&:hover': { textDecoration: 'underline' } }),
  task: css({ fontSize: typography.bodySmall.fontSize }),
}));
