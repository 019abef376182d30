import type { Outcome } from '../../../schema/turn';
import { countWhile, entry } from '../../record/collections';
import type { Fact } from '../adapter';
import type { AgentObservation } from '../observation';
import { firstOf, sidePurpose, type Call, type LlmCall, type ToolCall } from './calls';
import { DECISIVE, DEDUCED, rankOf, type FactsByType, type SubagentData } from './facts';
import { findLaunches, typeOf, type Launch, type Subagent } from './launches';
import type { Turns } from './turns';

/** One run of a subagent. A resumed subagent keeps its id and has several. */
export interface Run {
  key: string;
  subagent: Subagent;
  launch?: Launch;
  /** The turn that was going on when it began. */
  startedIn: string;
  events: Fact<SubagentData>[];
  llms: LlmCall[];
  tools: ToolCall[];
}

/** Gives each subagent's calls and events to its runs. */
export class Runs {
  readonly all: Run[] = [];
  private readonly bySubagent = new Map<string, Run[]>();
  private readonly turnOfRun = new Map<Run, string>();

  constructor(
    facts: FactsByType,
    llms: readonly LlmCall[],
    tools: Map<string, ToolCall>,
    private readonly turns: Turns,
  ) {
    const subagents = new Map<string, Subagent>();
    const subagent = (id: string): Subagent =>
      entry(subagents, id, (): Subagent => ({ id, calls: [], events: [], launches: [] }));
    const ownLlms = llms.filter((call) => call.agent && !sidePurpose(call));
    const ownTools = [...tools.values()].filter((call) => call.agent);
    for (const call of [...ownLlms, ...ownTools]) subagent(call.agent!).calls.push(call);
    for (const event of facts.subagent) subagent(event.data.agent).events.push(event);
    findLaunches(subagents, tools, facts.prompt);

    for (const each of subagents.values()) {
      const runs = (each.launches.length ? each.launches : [undefined]).map((launch, i) => this.begin(each, launch, i));
      this.bySubagent.set(each.id, runs);
      for (const run of runs) this.all.push(run);
    }
    for (const call of ownLlms) this.at(call.agent, call.start)!.llms.push(call);
    for (const call of ownTools) this.at(call.agent, call.start)!.tools.push(call);
    for (const event of facts.subagent) this.at(event.data.agent, event.time)!.events.push(event);
  }

  /** The run that a subagent was in at a time. */
  at(agent: string | undefined, time: number): Run | undefined {
    const runs = this.bySubagent.get(agent ?? '');
    return runs?.[Math.max(0, countWhile(runs, (run) => (run.launch?.tool.start ?? 0) <= time) - 1)];
  }

  /** The turn that a run counts toward: that of the call that launched it, or launched its launcher. */
  turnOf(run: Run): string {
    const chain = new Set<Run>();
    let top = run;
    for (
      let above: Run | undefined = run;
      above && !chain.has(above);
      above = this.at(top.launch?.tool.agent, top.launch?.tool.start ?? 0)
    ) {
      chain.add((top = above));
      if (this.turnOfRun.has(top)) break;
    }
    const turn = this.turnOfRun.get(top) ?? top.startedIn;
    for (const below of chain) this.turnOfRun.set(below, turn);
    return turn;
  }

  private begin(subagent: Subagent, launch: Launch | undefined, index: number): Run {
    const key = index ? `${subagent.id}/${launch?.tool.key}` : subagent.id;
    const first = launch?.tool ?? firstRecord(subagent);
    const startedIn =
      launch && !first.agent
        ? this.turns.of(first, first.start)
        : this.turns.startedIn(first, first.start, first.untimed);
    return { key, subagent, launch, startedIn, events: [], llms: [], tools: [] };
  }
}

function firstRecord({
  calls,
  events,
}: Subagent): Pick<Call<unknown>, 'start' | 'untimed' | 'promptId' | 'under' | 'agent'> {
  const records = [
    ...calls,
    ...events.map(({ data, time, untimed }) => ({ ...data, start: data.start ?? time, untimed })),
  ];
  return records.sort((a, b) => Number(a.untimed ?? 0) - Number(b.untimed ?? 0) || a.start - b.start)[0]!;
}

/** Whether the launching call returned while the run went on. */
export function isBackground({ launch, events, llms }: Run): boolean {
  if (
    firstOf(events, (data) => data.background) ??
    firstOf(launch?.tool.facts ?? [], (data) => data.launched?.background)
  )
    return true;
  const tool = launch?.tool;
  return (
    tool?.outcome === 'ok' &&
    tool.end !== undefined &&
    llms.some((call) => call.start > tool.end! || (call.end ?? 0) > tool.end! + 100)
  );
}

/** How an agent ended, judged by its last model call: it failed, was cut off, or asked for no more tools. */
export function outcomeByLastCall(llms: readonly LlmCall[], tools: readonly ToolCall[]): Outcome | undefined {
  const last = lastCall(llms);
  if (last?.outcome !== 'ok') return last?.outcome === 'cancelled' ? 'interrupted' : last?.outcome;
  const final =
    firstOf(last.facts, (data) => data.final) ??
    !tools.some((tool) => tool.request === last.key || tool.start >= last.start);
  return final ? 'ok' : undefined;
}

export function lastCall(llms: readonly LlmCall[]): LlmCall | undefined {
  return llms.reduce<LlmCall | undefined>((last, call) => (!last || call.start >= last.start ? call : last), undefined);
}

export function observeRun(run: Run, runs: Runs, endedBy: Outcome | undefined): AgentObservation[] {
  const { key, subagent, launch } = run;
  const launcherFacts = launch?.tool.facts ?? [];
  const background = isBackground(run);
  const first = launch ? undefined : subagent.calls.find((call) => call.knowsParent);
  const lastStart = run.events.findLast(({ data, untimed }) => data.step === 'start' && !untimed)?.time ?? 0;
  const purposeType = /^agent\.(?:builtin\.)?(.+)/.exec(run.llms[0]?.purpose ?? '')?.[1];
  const outcome = (background ? undefined : launch?.tool.outcome) ?? outcomeByLastCall(run.llms, run.tools) ?? endedBy;

  const identity: AgentObservation = {
    kind: 'agent',
    key,
    rank: DECISIVE,
    role: 'subagent',
    name: typeOf(subagent) ?? firstOf(launcherFacts, (data) => data.task?.type) ?? purposeType,
    nativeId: subagent.id,
    launcher: launch?.tool.key,
    parent: first && runs.at(first.parentAgent, first.start)?.key,
    turn: runs.turnOf(run),
    attribution: launch?.attribution ?? 'inferred',
    evidence: launch
      ? launch.evidence
      : 'No call that launched it was exported; a skill typed as a command has none. It is placed in the turn in which it began.',
    prompt: firstOf(launcherFacts, (data) => data.task?.prompt) ?? firstOf(run.events, (data) => data.prompt),
    transcriptPath: firstOf(subagent.events.toReversed(), (data) => data.transcriptPath),
    resumed: key !== subagent.id || launch?.tool.name === 'SendMessage',
    background,
    logScopes: [subagent.id],
  };
  // Latest first: a subagent that its own background children wake stops more than once.
  const reported = run.events.toReversed().map((from): AgentObservation => {
    const { step, start, outcome, text, error, tokens, toolUses } = from.data;
    const base = { kind: 'agent', key, from, rank: rankOf(from) } as const;
    if (from.untimed && run.llms.length) return { ...base, outcome, result: text, error };
    if (step === 'start' || from.time < lastStart) return { ...base, start: step === 'start' ? from.time : start };
    return {
      ...base,
      start,
      end: from.time,
      outcome,
      result: text,
      error,
      reportedTokens: tokens,
      reportedToolUses: toolUses,
    };
  });
  const deduced: AgentObservation = {
    kind: 'agent',
    key,
    rank: DEDUCED,
    start: launch?.tool.runsFrom,
    outcome,
    result: outcome === 'ok' ? firstOf(lastCall(run.llms)?.facts ?? [], (data) => data.text) : undefined,
    reportedTokens: firstOf(launcherFacts, (data) => data.launched?.tokens),
    reportedToolUses: firstOf(launcherFacts, (data) => data.launched?.toolUses),
  };
  return [identity, ...reported, deduced];
}
