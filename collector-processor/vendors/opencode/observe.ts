import type { Gap } from '../../../schema/turn';
import { entry } from '../../record/collections';
import type { Fact } from '../adapter';
import type { AgentObservation, Observation, Origin, TurnObservation } from '../observation';
import { calledModel, llmFields, replyText } from './calls';
import type { OpenCodeFact } from './facts';
import { launchesByChild, pairLaunches, promptOf } from './launches';
import { endingOf, isSynthetic, newRun, reportedBy, runsOf, type Run } from './runs';
import { foldSessions, latestAt, type Session, type Tool } from './sessions';

const BY_TASK_CALL = 'The task call names this subagent’s session.';
const BY_PARENT = 'Its session names its parent, but the task call that launched it has not arrived.';
const BY_TRACE = 'Only its tool spans have arrived. They are in this turn’s trace, and name no parent.';
const NO_PLUGIN: Gap = {
  message: 'The plugin sent no events for this turn, and OpenCode drops its last spans when it exits.',
  affectsSums: true,
};

type RunFields = Pick<TurnObservation, 'key' | 'rank' | 'start' | 'end' | 'outcome' | 'error' | 'prompt' | 'result'>;

/** One observation with the fields, and one for each record behind it. */
function report(into: Observation[], observation: Observation, origins: Iterable<Origin>): void {
  into.push(observation);
  for (const from of origins) into.push({ kind: observation.kind, key: observation.key, rank: 0, from });
}

function runFields(run: Run, next: Run | undefined): RunFields {
  const ending = endingOf(run, next?.start);
  const last = run.calls.findLast(({ side }) => !side);
  return {
    key: run.key,
    rank: 0,
    start: run.start,
    prompt: promptOf(run),
    result: ending && last && replyText(last),
    ...ending,
  };
}

function turnOf(run: Run, next: Run | undefined, runsBySession: Map<string, Run[]>): TurnObservation {
  const [prompt] = run.prompts;
  const fields = runFields(run, next);
  const waker = prompt && latestAt(runsBySession.get(reportedBy(prompt) ?? '') ?? [], run.start);
  return {
    ...fields,
    kind: 'turn',
    session: run.session.id,
    version: run.session.version,
    nativeId: prompt?.message,
    attribution: run.traces.size ? 'native' : 'hooks',
    traceIds: [...run.traces],
    logScopes: [run.session.id, ...run.traces],
    origin: prompt && isSynthetic(prompt) ? 'agent' : 'user',
    wokenBy: waker?.key,
    onlyIfActive: prompt?.request === 'compaction',
    gaps: prompt || fields.outcome === 'ok' ? undefined : [NO_PLUGIN],
  };
}

/** What the launching call says of its subagent, for where the subagent's own records are silent. */
function launchedBy(launch: Tool, key: string): AgentObservation {
  const { type, prompt, result, resumed, background, child } = launch.task!;
  const ending = background ? {} : { outcome: launch.outcome, end: launch.outcome && launch.end, error: launch.error };
  const fields = { name: type, prompt, result, resumed, background, nativeId: child, start: launch.start, ...ending };
  return {
    kind: 'agent',
    key,
    rank: -1,
    launcher: launch.key,
    attribution: 'hooks',
    evidence: BY_TASK_CALL,
    ...fields,
  };
}

function subagentOf(run: Run, next: Run | undefined, launch: Tool | undefined): AgentObservation {
  const { session, prompts, calls } = run;
  const logged = calls.flatMap(({ moments, side }) => (side ? [] : moments)).find(({ data }) => data.agent)?.data.agent;
  const attribution = launch ? (launch.launchIsNative ? 'native' : 'hooks') : (session.parentKnown ?? 'hooks');
  const fields = runFields(run, next);
  return {
    ...fields,
    outcome: fields.outcome === 'unknown' ? undefined : fields.outcome,
    kind: 'agent',
    name: prompts[0]?.agent ?? launch?.task?.type ?? logged ?? session.agent,
    nativeId: session.id,
    attribution,
    evidence: launch ? BY_TASK_CALL : attribution === 'inferred' ? BY_TRACE : BY_PARENT,
    logScopes: [session.id],
  };
}

function reportCalls(into: Observation[], run: Run): void {
  const prompts = new Map(run.prompts.map((prompt) => [prompt.message, prompt]));
  for (const call of run.calls.filter((call) => calledModel(call, prompts.get(call.message?.prompt ?? '')))) {
    const owner = call.side ? `${run.key} ${call.side}` : run.key;
    if (call.side)
      into.push({
        kind: 'agent',
        key: owner,
        rank: 0,
        role: 'system',
        name: call.side,
        parent: run.key,
        attribution: call.attempts.length ? 'native' : 'hooks',
      });
    report(into, { ...llmFields(call), rank: 0, owner }, [
      ...(call.message?.origins ?? []),
      ...call.attempts,
      ...call.moments,
    ]);
  }
  for (const {
    key,
    call,
    span,
    name,
    start,
    end,
    outcome,
    input,
    result,
    error,
    editedFile,
    description,
    origins,
  } of run.tools) {
    const fields = { name, start, end, outcome, input, result, error, editedFile, description };
    report(
      into,
      { kind: 'tool', key, rank: 0, owner: run.key, nativeId: call, nativeSpanId: span, ...fields },
      origins,
    );
  }
}

/** A command that the user ran with `!` is written as a turn, though no model saw it. */
function isUsersOwnCommand({ prompts: [prompt], calls }: Run): boolean {
  if (!prompt || !isSynthetic(prompt) || prompt.submitted || reportedBy(prompt)) return false;
  return calls.every(({ message, attempts }) => !message?.usage && !attempts.length);
}

export function observe(facts: readonly Fact<OpenCodeFact>[]): Observation[] {
  const sessions = foldSessions(facts);
  const launches = launchesByChild(sessions.values());
  const runsBySession = new Map<string, Run[]>();
  for (const session of sessions.values()) {
    runsBySession.set(
      session.id,
      runsOf(session, launches.get(session.id) ?? []).filter((run) => !isUsersOwnCommand(run)),
    );
  }

  const observations: Observation[] = [];
  // Runs that nothing tells of but their subagents. Adding one may add its parent's in turn.
  const implied = new Map<Session, Run>();
  function parentRunOf({ session, start }: Run): Run {
    const parent = sessions.get(session.parent!)!;
    const run =
      latestAt(runsBySession.get(parent.id)!, start) ?? entry(implied, parent, () => newRun(parent.id, parent, start));
    run.start = Math.min(run.start, start);
    return run;
  }
  function reportRun(run: Run, next?: Run, launch?: Tool, resumed?: true): void {
    const origins = run.prompts.flatMap((prompt) => prompt.origins);
    if (run.session.parent === undefined) {
      report(observations, turnOf(run, next, runsBySession), origins);
    } else {
      const parent = launch ? undefined : parentRunOf(run).key;
      report(observations, { ...subagentOf(run, next, launch), parent, resumed }, origins);
      if (launch) observations.push(launchedBy(launch, run.key));
    }
    reportCalls(observations, run);
  }

  for (const session of sessions.values()) {
    const runs = runsBySession.get(session.id)!;
    const own = session.parent === undefined ? [] : (launches.get(session.id) ?? []);
    const pairs = pairLaunches(runs, own);
    runs.forEach((run, i) => reportRun(run, runs[i + 1], pairs.get(run), i > 0 || undefined));
    const paired = new Set(pairs.values());
    for (const launch of own) {
      if (launch.outcome && !launch.task?.background && !paired.has(launch))
        observations.push(launchedBy(launch, `${launch.key} run`));
    }
  }
  for (const run of implied.values()) reportRun(run);
  return observations;
}
