// A request for each route of the API, with a check of its reply.
import { probeRequest } from '../collector-processor/client/doctor/probe';
import { ROUTES } from '../collector-processor/api/routes';
import type { Collector } from '../tests/support/collector';
import { jsonRequest } from '../tests/support/otlp';
import { loadRecording } from '../tests/support/recordings';
import type { Store } from './load/store';
import { get, type Query } from './measure/http';
import { dashboardQuery, firstTurnOf, listQuery, openQuery } from './queries';

const total = (values: number[]) => values.reduce((sum, value) => sum + value, 0);

/** Only recordings have transcripts, so this request has one size. It adds to the store's sums. */
export async function transcriptQuery(collector: Collector): Promise<Query> {
  const { requests, sessionId, writeHome } = loadRecording('claude-code/03');
  writeHome(collector.home);
  const atHome = (body) => String(body).replaceAll('/home/dev/.claude', `${collector.home}/.claude`);
  await collector.ingest(requests.map((request) => ({ ...request, body: atHome(request.body) })));
  const { id } = await firstTurnOf(collector, sessionId);
  const subagent = (await get(collector, `turns/${id}/agents`)).agents.at(-1);
  return {
    path: `turns/${id}/agents/${subagent.id}/transcript`,
    isRight: ({ state, steps }) => state === 'whole' && steps.length > subagent.toolCalls,
  };
}

export const TRANSCRIPT_ROUTE = 'turns/:id/agents/:agentId/transcript';

/** By route, without the transcript. Throws if the API has a route that is not here. */
export async function routeQueries(collector: Collector, { load: { sums }, range, turn, manyTurns }: Store) {
  await collector.send(jsonRequest('/v1/traces', probeRequest('bench')));
  const { id } = await firstTurnOf(collector, turn.id);
  const [main] = (await get(collector, `turns/${id}/agents`)).agents;
  const { toolCalls, outputTokens } = turn.sums;
  const ask = (path: string, isRight: Query['isRight'], body?: object): Query => ({ path, isRight, body });
  const ofTurn = (path: string, isRight: Query['isRight'], body?: object) => ask(`turns/${id}/${path}`, isRight, body);

  const queries: Record<string, Query> = {
    status: ask('status', ({ pending }) => pending === 0),
    vendors: ask('vendors', ({ vendors }) => vendors.some((vendor) => vendor.id === 'claude-code')),
    'probes/:id': ask('probes/bench', ({ turns }) => turns.length === 1),
    turns: listQuery(sums),
    sessions: ask('sessions', ({ sessions }) => sessions.length >= 4 && sessions.every((one) => one.toolCalls)),
    'sessions/:id': ask(`sessions/${manyTurns.id}`, ({ turns }) => turns.length === manyTurns.sums.turns),
    filters: ask('filters', ({ vendor }) => vendor.includes('claude-code')),
    'turns/:id': openQuery(id, toolCalls),
    'turns/:id/changes': ofTurn('changes?since=0', openQuery(id, toolCalls).isRight),
    'turns/:id/agents': ofTurn('agents', ({ agents }) => total(agents.map((one) => one.toolCalls)) === toolCalls),
    'turns/:id/spans/:spanId': ofTurn(`spans/${main.id}`, ({ span }) => span.prompt === turn.prompts[0]),
    'turns/:id/metadata': ofTurn('metadata', ({ resources }) => resources.length === 1),
    'turns/:id/logs': ofTurn('logs?noise=true', (reply) => reply.logs.length === 50 && reply.total > toolCalls),
    'turns/:id/context': ofTurn(
      'context',
      ({ agents }) => total(agents.map((one) => one.calls.length)) === turn.llmCalls,
    ),
    'turns/:id/scores': ofTurn('scores', ({ scores }) => scores.length === 0),
    figures: ask(
      'figures?metric=outputTokens&metric=cost&metric=durationP95&groupBy=agent',
      ({ rows }) => total(rows.map(({ values }) => values.outputTokens)) === sums.outputTokens,
    ),
    series: dashboardQuery(range, sums),
    runs: ask(`runs?turn=${id}&limit=1000`, ({ runs }) => total(runs.map((run) => run.tokens.output)) === outputTokens),
    'dimensions/:name': ask('dimensions/tool', ({ values }) => values.includes('Bash')),
    // It comes last, since it gives the collector work to do.
    'turns/:id/agents/:agentId/feedback': ofTurn(`agents/${main.id}/feedback`, ({ time }) => time, { rating: 'up' }),
  };
  const missing = ROUTES.map(({ path }) => path).filter((path) => !(path in queries) && path !== TRANSCRIPT_ROUTE);
  if (missing.length) throw new Error(`Add a request to bench/api-requests.ts for: ${missing.join(', ')}`);
  return queries;
}
