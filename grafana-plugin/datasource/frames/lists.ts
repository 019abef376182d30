// Turns, sessions and agent runs as tables.
import type { DataFrame, DataLink, DataSourceApi } from '@grafana/data';
import type { SessionSummary, TurnSummary } from '../../../schema/api';
import { FINDINGS, RATINGS } from '../../../schema/evaluation';
import type { Run } from '../../../schema/figures';
import { totalTokens, type Rollup } from '../../../schema/rollup';
import type { Context, Status } from '../../../schema/turn';
import { APP_ROOT } from '../../common/links';
import { statusLabel } from '../../common/StatusBadge';
import { noteColumn } from './caveats';
import { cell, frameOf, type Column } from './table';

type Source = Pick<DataSourceApi, 'uid' | 'name'>;
type Listed = Rollup & Context & { start: number; vendor: string; status: Status };

const TURN_URL = `${APP_ROOT}/turn/${cell('turnId')}`;
const SESSION_LINK = { title: 'Open the session', url: `${APP_ROOT}/sessions/${cell('sessionId', 'percentencode')}` };

/** Viewers cannot open Explore by default, so this is never a column's first link. */
function traceLink({ uid, name }: Source, agentId?: string): DataLink {
  const query = { refId: 'A', queryType: 'trace', turnId: cell('turnId'), agentId };
  return { title: 'View as a trace', url: '', internal: { datasourceUid: uid, datasourceName: name, query } };
}

/** Its own columns go between the time and the figures, and `ids` at the end. */
function listFrame<Row extends Listed>(name: string, rows: Row[], own: Column<Row>[], ids: Column<Row>[]): DataFrame {
  return frameOf(name, rows, [
    { name: 'start', label: 'Start', type: 'time', value: (row) => Math.floor(row.start) },
    ...own,
    { name: 'status', label: 'Status', value: (row) => statusLabel(row.status) },
    { name: 'errors', label: 'Errors', type: 'count', value: (row) => row.errors },
    { name: 'cost', label: 'Cost', type: 'usd', value: (row) => row.costUsd },
    noteColumn(['cost']),
    { name: 'tokens', label: 'Tokens', type: 'tokens', value: (row) => totalTokens(row.tokens) },
    { name: 'llmCalls', label: 'Model calls', type: 'count', value: (row) => row.llmCalls },
    { name: 'toolCalls', label: 'Tool calls', type: 'count', value: (row) => row.toolCalls },
    { name: 'vendor', label: 'Vendor', value: (row) => row.vendor },
    { name: 'user', label: 'User', value: (row) => row.user },
    { name: 'repository', label: 'Repository', value: (row) => row.repository },
    ...ids,
  ]);
}

const duration: Column<{ durationMs: number }> = {
  name: 'duration',
  label: 'Duration',
  type: 'ms',
  value: (row) => row.durationMs,
};
const subagents: Column<{ subagents: number }> = {
  name: 'subagents',
  label: 'Subagents',
  type: 'count',
  value: (row) => row.subagents,
};
/** An empty cell could not be clicked. */
const prompt: Column<Pick<TurnSummary, 'prompt' | 'promptExpired'>> = {
  name: 'prompt',
  label: 'Prompt',
  value: (row) => row.prompt || (row.promptExpired ? '(expired)' : '(no prompt)'),
  width: 360,
};

export function turnsFrame(turns: TurnSummary[], source: Source): DataFrame {
  const links = [{ title: 'Open the turn', url: TURN_URL }, traceLink(source)];
  return listFrame(
    'turns',
    turns,
    [prompt, { name: 'turnId', label: 'Turn', value: (turn) => turn.id, links }, duration, subagents],
    [
      { name: 'findings', label: 'Findings', value: (turn) => turn.findings.map((kind) => FINDINGS[kind]).join(', ') },
      {
        name: 'feedback',
        label: 'Feedback',
        value: (turn) => turn.ratings.map((rating) => RATINGS[rating]).join(', '),
      },
      { name: 'sessionId', label: 'Session', value: (turn) => turn.sessionId, links: [SESSION_LINK] },
    ],
  );
}

export function sessionsFrame(sessions: SessionSummary[]): DataFrame {
  return listFrame(
    'sessions',
    sessions,
    [
      { ...prompt, links: [SESSION_LINK] },
      { name: 'turns', label: 'Turns', type: 'count', value: (session) => session.turnCount },
      subagents,
    ],
    [{ name: 'sessionId', label: 'Session', value: (session) => session.id, links: [SESSION_LINK] }],
  );
}

export function runsFrame(runs: Run[], source: Source): DataFrame {
  const links = [
    { title: 'Open the agent', url: `${TURN_URL}/agent/${cell('agentId')}` },
    traceLink(source, cell('agentId')),
  ];
  return listFrame(
    'agents',
    runs,
    [
      { name: 'agent', label: 'Agent', value: (run) => run.name, links },
      { name: 'description', label: 'Task', value: (run) => run.description || '(no description)', width: 280 },
      duration,
    ],
    [
      { name: 'role', label: 'Role', value: (run) => run.role },
      { name: 'attribution', label: 'Attribution', value: (run) => run.attribution },
      { name: 'turnId', label: 'Turn', value: (run) => run.turnId, links: [{ title: 'Open the turn', url: TURN_URL }] },
      { name: 'agentId', label: 'Agent id', value: (run) => run.id },
    ],
  );
}
