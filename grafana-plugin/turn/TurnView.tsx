import { css, cx } from '@emotion/css';
import { locationService } from '@grafana/runtime';
import { Icon, IconButton, Tab, TabsBar } from '@grafana/ui';
import { useState, type ReactElement, type ReactNode } from 'react';
import { AgentsPanel } from './agents/AgentsPanel';
import { ConversationTab } from './conversation/ConversationTab';
import { EvaluationTab } from './evaluation/EvaluationTab';
import { Header } from './Header';
import { KeyHelp } from './KeyHelp';
import { LogsTab } from './logs/LogsTab';
import { MetadataTab } from './MetadataTab';
import { Split } from './Split';
import { useTurn } from './state/context';
import { useKeys } from './state/keys';
import { themedStyles, useCommonStyles } from './styles';
import { Waterfall } from './waterfall/Waterfall';

const TABS = {
  conversation: 'Conversation',
  waterfall: 'Waterfall',
  logs: 'Logs',
  metadata: 'Metadata',
  evaluation: 'Evaluation',
};
type TabName = keyof typeof TABS;

function TabContent({ tab }: { tab: TabName }): ReactElement {
  const common = useCommonStyles();
  if (tab === 'waterfall') return <Waterfall aside={<AgentsPanel />} />;
  return (
    <Split aside={<AgentsPanel />}>
      {tab === 'conversation' && <ConversationTab />}
      {tab === 'logs' && <LogsTab />}
      {(tab === 'metadata' || tab === 'evaluation') && (
        <div key={tab} tabIndex={0} className={common.scroller}>
          {tab === 'metadata' ? <MetadataTab /> : <EvaluationTab />}
        </div>
      )}
    </Split>
  );
}

export function Notice({ children }: { children: ReactNode }): ReactElement {
  const common = useCommonStyles();
  return (
    <div role="status" className={common.note}>
      <Icon name="info-circle" size="sm" /> {children}
    </div>
  );
}

/** A turn or, in a drill-in, one subagent of it. */
export function TurnView({ notices }: { notices: ReactNode }): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { scope, view, changeView, pathOf, remarks } = useTurn();
  const [helping, setHelping] = useState(false);
  const tab = Object.hasOwn(TABS, view.tab) ? (view.tab as TabName) : 'conversation';
  const launcher = scope.trail.at(-1);
  const closeDetail = tab === 'waterfall' && view.span ? () => changeView({ span: '' }) : undefined;
  useKeys({
    help: () => setHelping(true),
    leave: launcher ? () => locationService.push(pathOf(launcher)) : closeDetail,
  });

  return (
    <>
      <Header />
      {notices}
      <div className={cx(common.column, styles.box)}>
        <div className={styles.tabs}>
          <TabsBar hideBorder>
            {Object.entries(TABS).map(([name, label]) => (
              <Tab
                key={name}
                label={label}
                counter={(name === 'evaluation' && remarks.findings.length) || undefined}
                active={name === tab}
                onChangeTab={() => changeView({ tab: name }, 'push')}
              />
            ))}
          </TabsBar>
          <IconButton name="keyboard" tooltip="Keyboard help" onClick={() => setHelping(true)} />
        </div>
        <div role="tabpanel" aria-label={TABS[tab]} className={common.column}>
          <TabContent tab={tab} />
        </div>
      </div>
      {helping && <KeyHelp onDismiss={() => setHelping(false)} />}
    </>
  );
}

const useStyles = themedStyles(({ colors, shape, spacing }) => ({
  box: css({
    minHeight: 320,
    border: `1px solid ${colors.border.weak}`,
    borderRadius: shape.radius.default,
    background: colors.background.primary,
  }),
  tabs: css({
    display: 'flex',
    alignItems: 'center',
    justifyContent: 'space-between',
    paddingRight: spacing(1),
    borderBottom: `1px solid ${colors.border.weak}`,
  }),
}));
