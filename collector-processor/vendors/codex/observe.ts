import type { Gap, Outcome } from '../../../schema/turn';
import { entry } from '../../record/collections';
import type { Fact } from '../adapter';
import type { AgentObservation, Observation, TurnObservation } from '../observation';
import { byStart, cited, notesByKind, observeModelCalls } from '../reports';
import { launchesOf, type Launch } from './launches';
import { modelWorkOf, noWork, reconcile, type ModelWork } from './model-calls';
import { NOTE_KINDS, type Note, type RunNote } from './notes';
import { Runs, saidOf, type Run } from './runs';
import { observeTool, toolCallsOf, toolKey } from './tools';

export function observe(facts: readonly Fact<Note[]>[]): Observation[] {
  const notes = notesByKind(facts, NOTE_KINDS);
  const runs = new Runs(notes);
  const tools = toolCallsOf(notes.tool, runs);
  const modelWork = modelWorkOf(notes, runs);
  const exits = new Map(notes.exit.map(({ thread, from }) => [thread as string | undefined, from.time]));
  const spawned = new Map(
    notes.launch.filter((note) => !note.turn && note.handledIn).map((note) => [note.child, note.parentThread]),
  );

  // A thread with no known role that works inside another's trace, as a review does, is that one's subagent.
  const firstInTrace = new Map<string | undefined, Run>();
  const hostOf = new Map<Run, Run>();
  const subagentRuns = new Set<Run>();
  for (const run of runs.all.sort(byStart)) {
    const { trace } = saidOf(run);
    const host = trace === undefined ? run : entry(firstInTrace, trace, () => run);
    if (host.thread !== run.thread) hostOf.set(run, host);
    const { role = hostOf.has(run) || spawned.has(run.thread) ? 'subagent' : 'main' } = runs.traitsOf(run.thread);
    if (role === 'subagent') subagentRuns.add(run);
  }
  const launches = launchesOf(notes, runs, [...subagentRuns], [...tools.values()].flat());

  const observations: Observation[][] = [];
  for (const [thread, ofThread] of runs.byThread) {
    const traits = runs.traitsOf(thread);
    const couldBeTitle = traits.looksHidden && !traits.role && ofThread.length === 1 && !tools.has(ofThread[0]!);
    if (traits.role === 'hidden' || couldBeTitle) continue;
    const spawn = launches.get(ofThread[0]!)?.launcher;

    ofThread.forEach((run, i) => {
      const said = saidOf(run);
      const work = modelWork.get(run) ?? noWork();
      const missing = reconcile(run, work, said.totals, said.model);
      const isOver = i + 1 < ofThread.length || (exits.get(traits.session ?? thread) ?? 0) >= run.lastSeen;
      const outcome = outcomeOf(run, said, work, isOver);
      // A rollout holds no failed attempt, only the error that ended a run.
      const fatal = run.notes.find((note) => note.outcome === 'error' && note.from.source === 'history');
      if (fatal && !work.own.failures.length)
        work.own.failures.push({ is: 'attempt', end: fatal.from.time, error: fatal.error, from: fatal.from });
      const lastCall = work.own.calls.at(-1);
      if (lastCall && outcome === 'ok') lastCall.result ??= said.result;

      const common = {
        key: run.key,
        rank: 1,
        start: run.start,
        end: said.end,
        outcome,
        prompt: said.prompt,
        result: said.result,
        error: said.error ?? (outcome === 'error' ? work.own.failures.at(-1)?.error : undefined),
        model: said.model,
        usage: missing ? said.totals : undefined,
        nativeSpanId: said.nativeSpanId,
        transcriptPath: traits.transcriptPath,
        logScopes: [thread],
      };
      const gaps = work.own.calls.length ? gapsOf(missing) : [];
      if (subagentRuns.has(run)) {
        const root = runs.withTurn(said.rootTurn) ?? runs.at(traits.session, run.start);
        const parent =
          runs.withTurn(said.parentTurn) ??
          runs.at(traits.parentThread ?? spawned.get(thread), run.start) ??
          hostOf.get(run);
        const launch = launches.get(run);
        const agent: AgentObservation = {
          ...common,
          ...placementOf(launch, run),
          kind: 'agent',
          name: traits.type ?? spawn?.agentType ?? 'default',
          nativeId: thread,
          parent: parent?.key,
          turn: root?.key,
          prompt: said.prompt ?? launch?.task ?? launch?.launcher.task,
          description: traits.description ?? spawn?.description,
          resumed: i > 0,
          background: true,
        };
        observations.push(cited(agent, run.notes));
        const turn = root ?? hostOf.get(run);
        if (turn && gaps.length && !subagentRuns.has(turn))
          observations.push([{ kind: 'turn', key: turn.key, rank: 0, gaps }]);
      } else {
        const { version, user, branch } = traits;
        const turn: TurnObservation = {
          ...common,
          kind: 'turn',
          session: thread,
          nativeId: said.turn,
          version,
          user,
          branch,
          traceIds: run.notes.flatMap((note) => note.trace ?? []),
          onlyIfActive: !said.prompted,
          origin: said.nativeSpanId && !said.prompted && !said.prompt ? 'agent' : undefined,
          attribution: isNative(run) ? 'native' : 'hooks',
          gaps,
        };
        observations.push(cited(turn, run.notes));
      }

      observations.push(observeModelCalls(run.key, work.own.calls, work.own.failures), observeCompaction(run, work));
      for (const tool of tools.get(run) ?? []) observations.push(observeTool(tool, said.outcome === 'ok'));
    });
  }
  return observations.flat();
}

function isNative({ notes }: Run): boolean {
  return !notes.length || notes.some(({ from }) => from.source === 'span' || from.source === 'log');
}

/** No span has an error status: a run failed if its last request did. */
function outcomeOf(run: Run, said: Partial<RunNote>, { own }: ModelWork, isOver: boolean): Outcome | undefined {
  if (run.notes.some((note) => note.outcome === 'interrupted')) return 'interrupted';
  if (said.outcome) return said.outcome;
  const failure = own.failures.at(-1);
  const endsInFailure = failure && own.calls.every((call) => call.end < failure.end);
  if (endsInFailure && (failure.fatal || isOver || said.end !== undefined)) return 'error';
  return said.end !== undefined ? 'ok' : isOver ? 'unknown' : undefined;
}

function placementOf(launch: Launch | undefined, run: Run): Partial<AgentObservation> {
  if (launch) return { launcher: toolKey(launch.launcher), attribution: launch.attribution, evidence: launch.evidence };
  const { parentTurn, parentThread } = saidOf(run);
  return parentTurn || parentThread
    ? { attribution: 'hooks', evidence: 'Its records name the agent that launched it, but not the call.' }
    : { attribution: 'inferred', evidence: 'No record names its launcher. It began during this agent’s turn.' };
}

function gapsOf(missing: number): Gap[] {
  const message = `Codex counted ${missing.toLocaleString('en')} more tokens than the model calls that arrived hold.`;
  return missing ? [{ message, affectsSums: true }] : [];
}

function observeCompaction(run: Run, { side }: ModelWork): Observation[] {
  if (!side.calls.length && !side.failures.length) return [];
  const key = `${run.key} compaction`;
  const isImported = side.calls.every((call) => call.reports.every(({ from }) => from.source === 'history'));
  const attribution = isImported && !side.failures.length ? 'hooks' : 'native';
  return [
    { kind: 'agent', key, rank: 1, role: 'system', name: 'compaction', parent: run.key, attribution },
    ...observeModelCalls(key, side.calls, side.failures),
  ];
}
