import { isToolError } from '../../../schema/rollup';
import type { Gap, Outcome } from '../../../schema/turn';
import { countWhile, groupBy } from '../../record/collections';
import type { Observation } from '../observation';
import { byStart, cited, combine, observeModelCalls } from '../reports';
import type { Call } from './model-calls';
import { MAIN, type Notes, type Owned } from './notes';
import { launch, type Subagent } from './subagents';
import { toolCallsOf, type ToolCall } from './tools';
import type { Turn } from './turns';

export interface TurnWork extends Turn {
  session: string;
  transcriptPath?: string;
  isLast: boolean;
  calls: Call[];
  failures: Notes['failure'];
  tools: Notes['tool'];
  agents: Subagent[];
  stops: Notes['stop'];
}

const AMBIGUOUS: Gap = {
  message:
    'Subagents ran in parallel, and hooks do not say which made a call. Those calls are shown under the main agent.',
  affectsSums: true,
};
const SPAN_USAGE: Gap = {
  message:
    'Some usage comes from spans, which leave out reasoning tokens and count cached ones as input. The logs have both.',
  affectsSums: true,
};
const CLOCK_SLACK_MS = 50;

export function observeTurn(turn: TurnWork): Observation[] {
  const { calls, failures } = turn;
  const ownCalls = calls.filter((call) => !call.side);
  const tools = toolCallsOf(turn.tools, ownCalls);
  const onlyHooks = !turn.agents.length && ownCalls.every((call) => call.from.source === 'hook');
  const agents = launch(turn.agents, tools, onlyHooks);
  const gaps = assignByTime([...tools, ...ownCalls], agents) ? [AMBIGUOUS] : [];
  if (calls.some((call) => call.usage && call.from.source === 'span')) gaps.push(SPAN_USAGE);

  const ownerOf = ({ agent }: Owned): string => agent || turn.key;
  const toolKeys = new Map<ToolCall | undefined, string>();
  for (const [name, same] of groupBy(tools, (tool) => `${ownerOf(tool)} ${tool.id ?? tool.name}`)) {
    same.forEach((tool, i) => toolKeys.set(tool, `${name} ${i}`));
  }
  const toolsOf = groupBy(tools, ownerOf);

  const observations = [observeMain(turn, toolsOf.get(turn.key) ?? [], gaps)];
  for (const agent of agents) {
    observations.push(observeSubagent(agent, toolsOf.get(agent.key) ?? [], toolKeys.get(agent.launcher), turn));
    if (agent.launcher && agent.outcome === 'error') agent.launcher.outcome = 'error';
  }
  for (const tool of tools) {
    const { name, start, end, outcome, input, result, error, editedFile, nativeSpanId } = tool;
    const own = { name, start, end, outcome, input, result, error, editedFile, nativeSpanId, nativeId: tool.id };
    observations.push(
      cited({ kind: 'tool', key: toolKeys.get(tool)!, rank: 1, owner: ownerOf(tool), ...own }, tool.reports),
    );
  }

  const makerOf = (request: Owned & { side?: string }): string =>
    request.side ? `${ownerOf(request)} ${request.side}` : ownerOf(request);
  const [callsBy, failuresBy] = [groupBy(calls, makerOf), groupBy(failures, makerOf)];
  for (const [key, [first]] of groupBy([...calls, ...failures], makerOf)) {
    if (first!.side)
      observations.push([{ kind: 'agent', key, rank: 1, role: 'system', name: first!.side, parent: ownerOf(first!) }]);
    observations.push(observeModelCalls(key, callsBy.get(key) ?? [], failuresBy.get(key) ?? []));
  }
  return observations.flat();
}

/** Gives a call that names no agent to the one subagent that was running. True if more than one was. */
function assignByTime(calls: (Call | ToolCall)[], agents: Subagent[]): boolean {
  const launchers = new Set<unknown>(agents.map((agent) => agent.launcher));
  const unowned = calls.filter((call) => call.agent === undefined && !launchers.has(call));
  const timed = unowned.map((call) => ({ call, start: call.start ?? call.end ?? 0 })).sort(byStart);
  const waiting = agents.toSorted(byStart);
  const allHaveSpans = agents.every((agent) => agent.parentSpan);
  const running = new Set<Subagent>();
  let [begun, ambiguous] = [0, false];
  for (const { call, start } of timed) {
    // A tool's span is under its agent's, so one that led to no subagent is the main agent's.
    if (call.nativeSpanId && allHaveSpans) continue;
    for (const next = countWhile(waiting, (agent) => agent.start < start); begun < next; begun++)
      running.add(waiting[begun]!);
    for (const agent of running) if ((agent.end ?? agent.launcher?.end ?? Infinity) < start) running.delete(agent);
    if (running.size === 1) call.agent = [...running][0]!.key;
    ambiguous ||= running.size > 1;
  }
  return ambiguous;
}

function observeMain(turn: TurnWork, tools: ToolCall[], gaps: Gap[]): Observation[] {
  const { key, start, session, starts, stops } = turn;
  const said = combine(starts.toSorted((a, b) => Number(a.from.source !== 'log') - Number(b.from.source !== 'log')));
  const isOwn = (request: Owned & { side?: string }): boolean => !request.side && (request.agent ?? MAIN) === MAIN;
  const [reply, failure] = [turn.calls.findLast(isOwn), turn.failures.findLast(isOwn)];
  const lastTool = tools.at(-1);
  const last = Math.max(start, turn.calls.at(-1)?.end ?? 0, failure?.end ?? 0, lastTool?.start ?? 0);
  const stop = combine(stops.filter(({ end }) => end >= last - CLOCK_SLACK_MS));
  const isOver = stop.end !== undefined || !turn.isLast;
  const repliedLast = reply !== undefined && reply.end > (lastTool?.start ?? 0) + CLOCK_SLACK_MS;

  let outcome: Outcome | undefined = stop.outcome;
  if (failure?.end === last) outcome = isOver ? 'error' : undefined;
  else if (repliedLast && (reply.final || isOver)) outcome ??= 'ok';
  else if (isOver && lastTool?.outcome === 'interrupted') outcome ??= 'interrupted';
  else if (isOver) outcome ??= said.tentative && !reply ? 'ok' : 'unknown';

  const reports = [...starts, ...stops.filter(({ outcome }) => outcome)];
  return cited(
    {
      kind: 'turn',
      key,
      rank: 1,
      session,
      start,
      end: outcome && Math.max(last, stop.outcome ? stop.end : 0),
      outcome,
      prompt: said.prompt,
      result: (repliedLast ? reply.result : undefined) ?? stop.result,
      error: outcome === 'error' ? failure?.error : undefined,
      nativeSpanId: said.nativeSpanId,
      transcriptPath: said.transcriptPath ?? turn.transcriptPath,
      traceIds: [...starts, ...turn.calls, ...turn.failures, ...turn.tools].flatMap((note) => note.trace ?? []),
      logScopes: [session],
      user: said.user,
      onlyIfActive: starts.every((note) => note.tentative),
      attribution: [...starts, ...turn.calls].some(({ from }) => from.source === 'log' || from.source === 'span')
        ? 'native'
        : 'hooks',
      gaps,
    },
    reports,
  );
}

function observeSubagent(
  agent: Subagent,
  tools: ToolCall[],
  launcherKey: string | undefined,
  turn: TurnWork,
): Observation[] {
  const { key, id, start, launcher, attribution, evidence, error } = agent;
  const handBack = tools.findLast((tool) => tool.name === 'complete_task' && tool.outcome === 'ok');
  const end = agent.end ?? handBack?.end ?? launcher?.end;
  // Its file is in a folder beside the main agent's.
  const folder = /^.*[\\/]/.exec(turn.transcriptPath ?? '')?.[0];
  const derivedPath =
    folder && id === key && !key.includes(' ') ? `${folder}${turn.session}${folder.at(-1)}${id}.jsonl` : undefined;
  return cited(
    {
      kind: 'agent',
      key,
      rank: 1,
      name: agent.type ?? launcher?.agentType,
      launcher: launcherKey,
      turn: turn.key,
      attribution,
      evidence,
      start,
      end,
      // No subagent outlives its turn.
      outcome: agent.outcome ?? launcher?.outcome ?? handBack?.outcome ?? (turn.isLast ? undefined : 'unknown'),
      error: launcher?.outcome && isToolError(launcher.outcome) ? (launcher.result ?? error) : error,
      prompt: launcher?.task ?? agent.task,
      result: launcher?.answer ?? handBack?.answer ?? handBack?.input,
      nativeId: key.includes(' ') ? undefined : id,
      nativeSpanId: agent.span,
      transcriptPath: agent.transcriptPath ?? derivedPath,
      logScopes: [key],
    },
    agent.reports,
  );
}
