import type { Attribution } from '../../../schema/turn';
import { countWhile, groupBy } from '../../record/collections';
import type { TextRef } from '../../record/text';
import { bestOf, byStart } from '../reports';
import { LAUNCHERS, SPAWN } from './formats';
import type { Notes } from './notes';
import { saidOf, type Run, type Runs } from './runs';
import type { ToolCall } from './tools';

export interface Launch {
  launcher: ToolCall;
  attribution: Attribution;
  evidence?: string;
  task?: TextRef;
}

/** A run starts within this time of the call that launches it. */
const LAUNCH_WINDOW_MS = 10_000;
/** A hook may report the call a little after its child has begun. */
const HOOK_LAG_MS = 1000;
const MAX_CANDIDATES = 64;

const EVIDENCE = {
  hooks: 'A hook or the rollout of the launching call names this subagent’s thread.',
  inferred: 'No record names the launching call. This one was made just before the subagent began, and fits it best.',
};

/** The call that launched each run of a subagent. A call launches one run at most. */
export function launchesOf(
  notes: Notes,
  runs: Runs,
  subagentRuns: readonly Run[],
  calls: readonly ToolCall[],
): Map<Run, Launch> {
  const launchers = calls.filter((call) => LAUNCHERS.has(call.name)).sort(byStart);
  const byId = new Map(launchers.map((call) => [`${call.run.thread} ${call.call}`, call]));
  const bySpan = new Map(launchers.flatMap((call) => call.reports.map(({ handledIn }) => [handledIn, call] as const)));
  const launches = new Map<Run, Launch>();
  const used = new Set<ToolCall>();

  // The vendor's own links come first, so that they set the attribution.
  for (const note of notes.launch.toSorted((a, b) => Number(!a.handledIn) - Number(!b.handledIn))) {
    const launcher = note.handledIn ? bySpan.get(note.handledIn) : byId.get(`${note.parentThread} ${note.call}`);
    const run =
      launcher &&
      (note.turn ? runs.withTurn(note.turn) : runStartedBy(launcher, runs.byThread.get(note.child ?? '') ?? []));
    if (!launcher || !run || launches.has(run) || used.has(launcher)) continue;
    const native = note.from.source === 'span' || note.from.source === 'log';
    launches.set(run, {
      launcher,
      attribution: native ? 'native' : 'hooks',
      evidence: EVIDENCE.hooks,
      task: note.task,
    });
    used.add(launcher);
  }

  const senders = groupBy(notes.launch, (note) => note.turn);
  for (const run of subagentRuns.toSorted(byStart)) {
    if (launches.has(run)) continue;
    const isFirst = runs.byThread.get(run.thread)?.[0] === run;
    const sent = senders.get(run.key)?.find((note) => note.parentThread);
    const parent = sent?.parentThread ?? (isFirst ? runs.traitsOf(run.thread).parentThread : undefined);
    const { parentTurn, prompt } = saidOf(run);
    const first = countWhile(launchers, (call) => call.start < run.start - LAUNCH_WINDOW_MS);
    const couldLaunch = (call: ToolCall): boolean =>
      !used.has(call) &&
      call.start <= run.start + HOOK_LAG_MS &&
      (call.name === SPAWN) === isFirst &&
      call.outcome === 'ok' &&
      call.run.thread !== run.thread &&
      call.run.thread === (parent ?? call.run.thread) &&
      call.run === (runs.withTurn(parentTurn) ?? call.run);
    const task = sent?.task ?? prompt;
    const { type } = runs.traitsOf(run.thread);
    const launcher = bestOf(launchers.slice(first, first + MAX_CANDIDATES), (call) =>
      couldLaunch(call)
        ? 2 * Number(task !== undefined && call.task === task) + Number(!type || (call.agentType ?? 'default') === type)
        : -1,
    );
    if (!launcher) continue;
    launches.set(run, { launcher, attribution: 'inferred', evidence: EVIDENCE.inferred, task: sent?.task });
    used.add(launcher);
  }
  return launches;
}

/** A spawn starts its thread's first run. Work that is sent to a busy thread starts none. */
function runStartedBy(launcher: ToolCall, runs: readonly Run[]): Run | undefined {
  if (launcher.name === SPAWN) return runs[0];
  const next =
    runs[
      Math.max(
        1,
        countWhile(runs, (run) => run.start < launcher.start - HOOK_LAG_MS),
      )
    ];
  return next && next.start <= (launcher.end ?? launcher.start) + LAUNCH_WINDOW_MS ? next : undefined;
}
