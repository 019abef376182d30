import { css, cx } from '@emotion/css';
import type { PanelData, PanelProps } from '@grafana/data';
import { TextLink } from '@grafana/ui';
import { useRef, useState, type ReactElement } from 'react';
import type { TurnReply } from '../../schema/api';
import { useApi, type Api } from '../common/api';
import { Figures } from '../common/Figures';
import { StatusBadge } from '../common/StatusBadge';
import { Empty, ErrorState, Loading } from '../common/states';
import { VendorPill } from '../common/vendors';
import { AgentsPanel } from '../turn/agents/AgentsPanel';
import { KeyHelp } from '../turn/KeyHelp';
import { TurnProvider, useTurn } from '../turn/state/context';
import { useKeys } from '../turn/state/keys';
import { useLiveTurn } from '../turn/state/use-live-turn';
import { useScope } from '../turn/state/use-scope';
import { DEFAULT_VIEW, type View } from '../turn/state/view';
import { useCommonStyles } from '../turn/styles';
import { Waterfall } from '../turn/waterfall/Waterfall';

export interface PanelOptions {
  showAgents: boolean;
  collapseAgents: boolean;
}

interface Subject {
  turnId: string;
  agentId?: string;
  /** The data source that ran the query. */
  sourceUid?: string;
}

/** The turn of the first trace frame. Any frame with a `traceID` will do, since a vendor's trace id finds its turn. */
function subjectOf({ series, request }: PanelData): Subject | undefined {
  for (const { meta, fields, refId } of series) {
    const turnId: unknown = meta?.custom?.turnId ?? fields.find((field) => field.name === 'traceID')?.values[0];
    const sourceUid = request?.targets.find((target) => target.refId === refId)?.datasource?.uid;
    if (typeof turnId === 'string' && turnId) return { turnId, agentId: meta?.custom?.agentId || undefined, sourceUid };
  }
  return undefined;
}

function Body({ options, error }: { options: PanelOptions; error?: Error }): ReactElement {
  const common = useCommonStyles();
  const { turn, elapsed, scope, view, changeView, pathOf, durationOf } = useTurn();
  const { root, trail } = scope;
  const panel = useRef<HTMLDivElement>(null);
  const [helping, setHelping] = useState(false);
  useKeys({ help: () => setHelping(true), leave: view.span ? () => changeView({ span: '' }) : undefined }, panel);
  return (
    <div ref={panel} className={common.column}>
      <div className={common.toolbar}>
        <VendorPill vendor={turn.vendorInfo} version={turn.version} />
        <StatusBadge status={trail.length ? root.status : turn.status} />
        <Figures
          compact
          rollup={trail.length ? root.subtree : turn}
          durationMs={trail.length ? durationOf(root) : elapsed}
          vendor={turn.vendorInfo}
        />
        <span className={cx(common.grow, common.failure)}>
          {error && `Updates have stopped for now. ${error.message}`}
        </span>
        <TextLink href={pathOf(root)} variant="bodySmall" inline={false}>
          Open in Turntree
        </TextLink>
      </div>
      <Waterfall keysInside={panel} aside={options.showAgents && <AgentsPanel />} />
      {helping && <KeyHelp onDismiss={() => setHelping(false)} />}
    </div>
  );
}

interface LoadedProps {
  api: Api;
  turn: TurnReply;
  agentId?: string;
  options: PanelOptions;
  error?: Error;
}

/** The view is the panel's own: the URL belongs to the dashboard, which may hold several of these. */
function Loaded({ api, turn, agentId, ...body }: LoadedProps): ReactElement {
  const [view, setView] = useState<View>({
    ...DEFAULT_VIEW,
    tab: 'waterfall',
    agents: body.options.collapseAgents ? 'collapsed' : '',
  });
  const { scope } = useScope(api, turn, agentId);
  if (!scope) return <Empty title="This turn has no such agent" />;
  return (
    <TurnProvider
      api={api}
      scope={scope}
      view={view}
      changeView={(change) => setView((last) => ({ ...last, ...change }))}
    >
      <Body {...body} />
    </TurnProvider>
  );
}

function LiveTurn({ subject, options }: { subject: Subject; options: PanelOptions }): ReactElement {
  const api = useApi(subject.sourceUid);
  const { data, error, reload } = useLiveTurn(api, subject.turnId);
  if (data) return <Loaded api={api} turn={data} agentId={subject.agentId} options={options} error={error} />;
  return error ? <ErrorState error={error} title="Could not load the turn" onRetry={reload} /> : <Loading />;
}

const frame = css({ display: 'flex', flexDirection: 'column', overflow: 'hidden' });

export function WaterfallPanel({ data, options, width, height }: PanelProps<PanelOptions>): ReactElement {
  const subject = subjectOf(data);
  return (
    <div className={frame} style={{ width, height }}>
      {subject ? (
        <LiveTurn key={JSON.stringify([subject, options.collapseAgents])} subject={subject} options={options} />
      ) : (
        <Empty title="No turn is chosen">
          Give this panel a trace query of the Turntree data source, with a turn&apos;s id.
        </Empty>
      )}
    </div>
  );
}
