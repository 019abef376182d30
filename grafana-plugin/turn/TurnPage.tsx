import { css } from '@emotion/css';
import { PageLayoutType } from '@grafana/data';
import { PluginPage } from '@grafana/runtime';
import { TextLink } from '@grafana/ui';
import { useLayoutEffect, useRef, useState, type ReactElement, type ReactNode } from 'react';
import { useParams } from 'react-router';
import type { TurnReply } from '../../schema/api';
import { useApi, type Api } from '../common/api';
import { turnPath, turnsPath } from '../common/links';
import { Empty, ErrorState, Loading } from '../common/states';
import { oneLine } from './model/labels';
import { TurnProvider } from './state/context';
import { useLiveTurn } from './state/use-live-turn';
import { useScope } from './state/use-scope';
import { useUrlView } from './state/use-url-view';
import { themedStyles } from './styles';
import { Notice, TurnView } from './TurnView';

const TITLE_LENGTH = 60;

/** Takes the window's height below Grafana's own bars, so that the header stays and the rows scroll. */
function FillWindow({ children }: { children: ReactNode }): ReactElement {
  const styles = useStyles();
  const box = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  useLayoutEffect(() => {
    const measure = (): void => setTop(box.current!.getBoundingClientRect().top + window.scrollY);
    measure();
    window.addEventListener('resize', measure);
    return () => window.removeEventListener('resize', measure);
  }, []);
  return (
    <div ref={box} className={styles.page} style={{ height: `calc(100vh - ${top + 16}px)` }}>
      {children}
    </div>
  );
}

function Loaded({
  api,
  turn,
  agentId,
  error,
  reload,
}: {
  api: Api;
  turn: TurnReply;
  agentId?: string;
  error?: Error;
  reload: () => void;
}): ReactElement {
  const [view, changeView] = useUrlView();
  const { scope, notice } = useScope(api, turn, agentId);
  if (!scope) {
    return (
      <Empty title="This turn has no such agent">
        <TextLink href={turnPath(turn.id)}>Open the turn</TextLink>
      </Empty>
    );
  }
  const gaps = turn.gaps.filter((gap) => gap.affectsSums).map((gap) => gap.message);
  const notices = [
    error && `Updates have stopped for now. ${error.message}`,
    notice,
    gaps.length > 0 &&
      `The turn's sums are partial. ${gaps[0]}${gaps.length > 1 ? ' The Evaluation tab lists more.' : ''}`,
  ];
  return (
    <TurnProvider api={api} scope={scope} view={view} changeView={changeView} reload={reload}>
      <TurnView notices={notices.map((text, i) => text && <Notice key={i}>{text}</Notice>)} />
    </TurnProvider>
  );
}

export default function TurnPage(): ReactElement {
  const { turnId = '', agentId } = useParams();
  const api = useApi();
  const { data: turn, error, reload } = useLiveTurn(api, turnId);
  return (
    <PluginPage
      layout={PageLayoutType.Canvas}
      pageNav={{ text: oneLine(turn?.prompt).slice(0, TITLE_LENGTH) || 'Turn' }}
    >
      <FillWindow>
        {turn ? (
          <Loaded key={`${turn.id} ${agentId}`} api={api} turn={turn} agentId={agentId} error={error} reload={reload} />
        ) : error?.status === 404 ? (
          <Empty title="There is no such turn">
            <span>Its records may not have arrived yet, or it may have been deleted.</span>
            <TextLink href={turnsPath()}>See all turns</TextLink>
          </Empty>
        ) : error ? (
          <ErrorState error={error} title="Could not load the turn" onRetry={reload} />
        ) : (
          <Loading />
        )}
      </FillWindow>
    </PluginPage>
  );
}

const useStyles = themedStyles(({ spacing }) => ({
  page: css({ display: 'flex', flexDirection: 'column', gap: spacing(1.5) }),
}));
