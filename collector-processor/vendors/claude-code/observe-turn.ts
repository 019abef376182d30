import { countWhile } from '../../record/collections';
import type { Fact } from '../adapter';
import type { TurnObservation } from '../observation';
import { firstOf, type LlmCall, type ToolCall } from './calls';
import { DECISIVE, DEDUCED, isNative, rankOf, type SubagentData, type TurnEndData } from './facts';
import { lastCall, outcomeByLastCall, type Run, type Runs } from './runs';
import type { TurnFacts } from './turns';

export interface TurnWork {
  session: string | undefined;
  /** The main agent's own calls. */
  llms: LlmCall[];
  tools: ToolCall[];
  side: LlmCall[];
  /** The subagent that did all of the turn's work, as a forked skill does that is typed as a command. */
  standIn?: Run;
  ends: Fact<TurnEndData>[];
  isFirst: boolean;
  /** A later turn has begun, or the session has ended. */
  isOver: boolean;
  runs: Runs;
  backgroundEnds: Fact<SubagentData>[];
}

/** The turn that a background subagent's end starts begins within this time. */
const WAKE_MS = 300;

/** The subagent whose end started the turn: named in the prompt or, with content off, the one that ended just before. */
function wakerOf({ prompts, start }: TurnFacts, { backgroundEnds }: TurnWork): string | undefined {
  const texts = prompts.filter(({ data }) => data.text ?? data.notifies);
  // A notice that arrives in the middle of a turn fires the prompt hook again.
  if (texts.length) return texts.every(({ data }) => data.notifies) ? texts[0]!.data.notifies!.agent : undefined;
  const before = backgroundEnds[countWhile(backgroundEnds, (end) => end.time <= start) - 1];
  return before && start - before.time < WAKE_MS ? before.data.agent : undefined;
}

export function observeTurn(turn: TurnFacts, work: TurnWork): TurnObservation[] {
  const { key, prompts } = turn;
  const llmFacts = [...work.llms, ...work.side].flatMap((call) => call.facts);
  const waker = wakerOf(turn, work);
  const logged = prompts.filter(({ source }) => source !== 'span');
  const worker = work.standIn ?? work;
  const outcome = outcomeByLastCall(worker.llms, worker.tools) ?? (work.isOver ? 'unknown' : undefined);
  const timed = prompts.some((fact) => !fact.untimed) || llmFacts.length > 0;
  // A prompt that has only its arrival time cannot have come after the turn's end.
  const timedEnd = work.ends.find((end) => !end.untimed)?.time ?? Infinity;

  const identity: TurnObservation = {
    kind: 'turn',
    key,
    rank: DECISIVE,
    session: work.session,
    version: firstOf(prompts, (data) => data.version) ?? firstOf(llmFacts, (data) => data.version),
    traceIds: [firstOf(prompts, (data) => data.trace) ?? firstOf(llmFacts, (data) => data.trace) ?? []].flat(),
    origin: waker === undefined ? 'user' : 'agent',
    wokenBy: work.runs.at(waker, turn.start)?.key,
    onlyIfActive: (logged.length ? logged : prompts).some(({ data }) => data.command),
    attribution: [...prompts, ...llmFacts].some(isNative) ? 'native' : 'hooks',
    outcome:
      work.ends.some(({ data }) => data.outcome === 'interrupted') || outcome === 'interrupted'
        ? 'interrupted'
        : undefined,
    // Lines from before the first prompt have no scope.
    logScopes: work.isFirst ? [key, ''] : [key],
  };
  const opened = prompts.map((from): TurnObservation => {
    const { text, user, branch, number, transcriptPath, end, failed, notifies, under } = from.data;
    const isRoot = from.source === 'span';
    const rank = notifies && waker === undefined ? DEDUCED : rankOf(from);
    const start = !from.untimed ? from.time : timed ? undefined : Math.min(from.time, timedEnd);
    const ended = isRoot ? ({ end, outcome: failed ? 'error' : 'ok', nativeSpanId: under } as const) : undefined;
    return { kind: 'turn', key, from, rank, prompt: text, user, branch, number, transcriptPath, start, ...ended };
  });
  const ended = work.ends.toReversed().map((from): TurnObservation => {
    const { outcome, text, error } = from.data;
    return {
      kind: 'turn',
      key,
      from,
      rank: rankOf(from),
      end: from.untimed && timed ? undefined : from.time,
      outcome,
      // A reply would say that the main agent made a model call that is missing.
      result: work.standIn ? undefined : text,
      error,
    };
  });
  const lastFacts = lastCall(work.llms)?.facts ?? [];
  const deduced: TurnObservation = {
    kind: 'turn',
    key,
    rank: DEDUCED,
    outcome,
    result: outcome === 'ok' ? firstOf(lastFacts, (data) => data.text) : undefined,
    error: outcome === 'error' ? firstOf(lastFacts, (data) => data.error) : undefined,
  };
  return [identity, ...opened, ...ended, deduced];
}
