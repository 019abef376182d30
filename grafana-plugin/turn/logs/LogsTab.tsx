import { css, cx } from '@emotion/css';
import { Button, Combobox, Icon, Input, RadioButtonGroup } from '@grafana/ui';
import { useMemo, type ReactElement } from 'react';
import { LOG_LEVELS, type LogsReply } from '../../../schema/api';
import { formatCount } from '../../../schema/format';
import { Empty, ErrorState, Loading } from '../../common/states';
import { agentCaption, spanTitle } from '../model/labels';
import { useTurn, useTurnQuery } from '../state/context';
import { pollInterval } from '../state/use-live-turn';
import { useSettled } from '../state/use-settled';
import { fromList, listOf, type View } from '../state/view';
import { themedStyles, useCommonStyles } from '../styles';
import { Disclosure } from '../text/blocks';
import { LogFields, LogText } from './LogText';
import { NoiseToggle } from './NoiseToggle';
import { agentsOf } from './query';

const PAGE_SIZE = 100;
const LEVELS = [{ label: 'All', value: '' }, ...LOG_LEVELS.map((value) => ({ label: value, value }))];

function Filters(): ReactElement {
  const { scope, view, changeView } = useTurn();
  const agents = useMemo(() => scope.agents.map((agent) => ({ label: agentCaption(agent), value: agent.id })), [scope]);
  const filter = (change: Partial<View>): void => changeView({ ...change, logPage: '' });
  return (
    <>
      <Input
        width={22}
        aria-label="Text in a log line"
        placeholder="Text"
        prefix={<Icon name="search" />}
        value={view.logText}
        onChange={(event) => filter({ logText: event.currentTarget.value })}
      />
      <span id="log-agent-label" hidden>
        Agent
      </span>
      <Combobox
        width={28}
        isClearable
        aria-labelledby="log-agent-label"
        placeholder="All agents"
        options={agents}
        value={view.logAgent || null}
        onChange={(option) => filter({ logAgent: option?.value ?? '' })}
      />
      <RadioButtonGroup
        aria-label="Level"
        options={LEVELS}
        value={view.logLevel}
        onChange={(logLevel) => filter({ logLevel })}
      />
    </>
  );
}

function Pager({ reply }: { reply: LogsReply }): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { view, changeView } = useTurn();
  const cursors = listOf(view.logPage);
  const first = cursors.length * PAGE_SIZE;
  const goTo = (path: string[]): void => changeView({ logPage: fromList(path) }, 'push');
  return (
    <div className={cx(common.line, styles.pager)}>
      <span role="status" className={cx(common.note, common.grow)}>
        Lines {formatCount(first + 1)}–{formatCount(first + reply.logs.length)} of {formatCount(reply.total)}
      </span>
      <Button size="sm" variant="secondary" disabled={!cursors.length} onClick={() => goTo(cursors.slice(0, -1))}>
        Earlier
      </Button>
      <Button size="sm" variant="secondary" disabled={!reply.next} onClick={() => goTo([...cursors, reply.next!])}>
        Later
      </Button>
    </div>
  );
}

export function LogsTab(): ReactElement {
  const [styles, common] = [useStyles(), useCommonStyles()];
  const { turn, scope, view } = useTurn();
  const query = {
    agent: view.logAgent || agentsOf(scope),
    level: view.logLevel,
    q: useSettled(view.logText),
    noise: !!view.noise,
    cursor: listOf(view.logPage).at(-1),
    limit: PAGE_SIZE,
  };
  const { data, error, reload } = useTurnQuery<LogsReply>('logs', query, {
    refreshMs: pollInterval(turn),
    keepPrevious: true,
  });
  const filtered = view.logAgent || view.logLevel || view.logText;
  return (
    <>
      <div className={common.toolbar}>
        <Filters />
        <NoiseToggle count={data?.noise ?? 0} />
      </div>
      <div key={data?.logs[0]?.id} className={cx(common.scroller, styles.lines)}>
        {error && <ErrorState error={error} onRetry={reload} />}
        {!data && !error && <Loading />}
        {data?.total === 0 && <Empty title={filtered ? 'No log lines match' : 'No log lines'} />}
        {data?.logs.map((log) => {
          const agent = scope.byId.get(log.agentId)?.span;
          if (!agent && scope.trail.length) return null;
          return (
            <Disclosure key={log.id} summary={<LogText log={log} agent={agent && spanTitle(agent)} />}>
              {() => <LogFields log={log} />}
            </Disclosure>
          );
        })}
      </div>
      {!!data?.total && <Pager reply={data} />}
    </>
  );
}

const useStyles = themedStyles(({ colors, spacing }) => ({
  lines: css({ padding: spacing(0.5, 1) }),
  pager: css({ padding: spacing(1), borderTop: `1px solid ${colors.border.weak}` }),
}));
