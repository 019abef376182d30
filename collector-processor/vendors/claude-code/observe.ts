import type { Outcome } from '../../../schema/turn';
import { entry, groupBy } from '../../record/collections';
import type { TextRef } from '../../record/text';
import type { Fact } from '../adapter';
import type { Observation } from '../observation';
import { firstOf, joinLlmCalls, joinToolCalls, sidePurpose, type LlmCall, type ToolCall } from './calls';
import {
  DECISIVE,
  DEDUCED,
  isImported,
  isNative,
  rankOf,
  type Data,
  type FactsByType,
  type TurnEndData,
} from './facts';
import { findGaps, type WholeTurn } from './gaps';
import { nameSubagents } from './nameless';
import { observeTurn } from './observe-turn';
import { isBackground, observeRun, outcomeByLastCall, Runs } from './runs';
import { Turns } from './turns';

function byType(facts: readonly Fact<Data>[]): FactsByType {
  const typed: FactsByType = {
    prompt: [],
    llm: [],
    tool: [],
    batch: [],
    subagent: [],
    turnEnd: [],
    sessionEnd: [],
    line: [],
    cost: [],
  };
  for (const fact of facts) (typed[fact.data.type] as Fact<Data>[]).push(fact);
  return typed;
}

export function observe(all: readonly Fact<Data>[]): Observation[] {
  const facts = byType(all);
  const session = all[0]?.key.slice(all[0].key.indexOf(':') + 1);
  const llms = joinLlmCalls(facts.llm);
  const tools = joinToolCalls(facts.tool);
  nameSubagents(llms, [...tools.values()], facts.subagent);

  const mainWork = [...llms.filter((call) => !sidePurpose(call)), ...tools.values()].filter((call) => !call.agent);
  const stops = facts.turnEnd.map(({ data, time }) => ({ ...data, start: time }));
  const turns = new Turns(facts.prompt, [...mainWork, ...stops]);
  const runs = new Runs(facts, llms, tools, turns);
  const endsOf = groupBy(facts.turnEnd, ({ data, time }) => turns.of(data, time));
  const observations: Observation[] = [];

  for (const run of runs.all) for (const call of [...run.llms, ...run.tools]) call.owner = run.key;
  const sideAgents = placeSideCalls(llms, tools, turns, runs, observations);
  for (const call of mainWork) call.owner ??= turns.of(call, call.start);

  // An interrupt ends the turn's foreground work, and sends nothing for it.
  const interrupted = new Set([...endsOf].filter(([, ends]) => wasInterrupted(ends)).map(([turn]) => turn));
  for (const run of runs.all) if (interrupted.has(runs.turnOf(run)) && !isBackground(run)) interrupted.add(run.key);
  const sessionEnd = facts.sessionEnd.at(-1)?.time ?? 0;
  const unfinished = new Set<string>();
  for (const run of runs.all) {
    if (run.launch?.tool.name === 'Skill') {
      const description = firstOf(run.llms[0]?.facts ?? [], (data) => data.skill);
      observations.push({ kind: 'tool', key: run.launch.tool.key, rank: DEDUCED, description });
    }
    const cutOff = interrupted.has(run.key) || sessionEnd > (run.launch?.tool.start ?? Infinity);
    const observed = observeRun(run, runs, cutOff ? 'interrupted' : undefined);
    if (!observed.some(({ outcome }) => outcome)) unfinished.add(runs.turnOf(run));
    for (const observation of observed) observations.push(observation);
  }

  const batched = new Map(facts.batch.flatMap((batch) => batch.data.calls.map((call) => [call.id, call.result])));
  for (const call of llms) observeLlm(call, observations);
  for (const call of tools.values()) {
    // A call that its batch lists, and that never ran, was refused. Spans and logs would have said so.
    const refused = batched.has(call.key) && !call.knowsParent;
    const outcome = interrupted.has(call.owner!) ? 'interrupted' : refused ? 'denied' : undefined;
    observeTool(call, outcome, batched.get(call.key), observations);
  }

  const [llmsOf, toolsOf] = [groupBy(llms, (call) => call.owner), groupBy(tools.values(), (call) => call.owner)];
  const backgroundEnds = facts.subagent.filter(({ data }) => data.step === 'completed' && data.background);
  const unlaunched = new Map(
    runs.all.flatMap((run) => (run.launch || !run.llms.length ? [] : [[run.startedIn, run] as const])),
  );
  const runsOf = groupBy(runs.all, (run) => runs.turnOf(run));
  const wholeTurns = turns.all.map((turn, i): WholeTurn => {
    const [own, side] = [
      llmsOf.get(turn.key) ?? [],
      (sideAgents.get(turn.key) ?? []).flatMap((key) => llmsOf.get(key) ?? []),
    ];
    const isOver = i < turns.all.length - 1 || sessionEnd > turn.start;
    const work = { llms: own, side, tools: toolsOf.get(turn.key) ?? [], ends: endsOf.get(turn.key) ?? [] };
    const standIn = own.length || work.tools.length ? undefined : unlaunched.get(turn.key);
    for (const observation of observeTurn(turn, {
      ...work,
      standIn,
      session,
      isFirst: i === 0,
      isOver,
      runs,
      backgroundEnds,
    })) {
      observations.push(observation);
    }

    const below = runsOf.get(turn.key) ?? [];
    const whole = {
      llms: [own, side, ...below.map((run) => run.llms)].flat(),
      tools: [work.tools, ...below.map((run) => run.tools)].flat(),
    };
    // A background subagent goes on after the next turn has begun.
    const next = (unfinished.has(turn.key) ? undefined : turns.all[i + 1]?.start) ?? Infinity;
    const until = whole.llms.reduce((last, call) => Math.max(last, call.end ?? 0), next);
    const hasEnd =
      isOver ||
      work.ends.length > 0 ||
      turn.prompts.some(({ data }) => data.end) ||
      outcomeByLastCall(own, work.tools) !== undefined;
    return { turn, ...whole, until, ended: hasEnd && !unfinished.has(turn.key) };
  });
  findGaps(all, facts, wholeTurns).forEach((gaps, i) => {
    if (gaps.length) observations.push({ kind: 'turn', key: turns.all[i]!.key, rank: DEDUCED, gaps });
  });
  return observations;
}

function wasInterrupted(ends: readonly Fact<TurnEndData>[]): boolean {
  return ends.some(({ data }) => data.outcome === 'interrupted');
}

/** Pools each turn's side calls by purpose. Returns the keys of each turn's system agents. */
function placeSideCalls(
  llms: LlmCall[],
  tools: Map<string, ToolCall>,
  turns: Turns,
  runs: Runs,
  into: Observation[],
): Map<string, string[]> {
  const agentsOf = new Map<string, string[]>();
  const ownerOfRequest = new Map<string | undefined, string>();
  for (const call of llms) {
    const name = sidePurpose(call);
    if (!name) continue;
    const run = runs.at(call.agent, call.start);
    const turn = run ? runs.turnOf(run) : turns.startedIn(call, call.start);
    const key = (call.owner = `${turn}/${name}`);
    ownerOfRequest.set(call.key, key);
    const known = entry(agentsOf, turn, (): string[] => []);
    if (known.includes(key)) continue;
    known.push(key);
    into.push({ kind: 'agent', key, rank: DEDUCED, role: 'system', name, turn });
  }
  for (const tool of tools.values()) tool.owner = ownerOfRequest.get(tool.request) ?? tool.owner;
  return agentsOf;
}

function observeLlm({ key, owner, facts }: LlmCall, into: Observation[]): void {
  // An import changes no figure of a call that was reported live, and only the log splits cache writes by how long they are kept.
  const live = facts.filter(isNative);
  const usage = firstOf(live.length ? live.toReversed() : facts, (data) => data.usage);
  const failedAttempts = firstOf(live.length ? live : facts, (data) => data.failedAttempts);
  for (const from of facts) {
    const { request, model, start, end, outcome, cost, text, error, span, response } = from.data;
    into.push({
      kind: 'llm',
      key,
      owner,
      from,
      rank: rankOf(from),
      nativeId: request,
      nativeSpanId: span,
      responseId: response,
      model,
      start,
      end,
      outcome: outcome ?? (facts.length === 1 ? 'ok' : undefined),
      usage,
      costUsd: cost,
      failedAttempts,
      result: text,
      error,
    });
  }
}

function observeTool(
  call: ToolCall,
  deduced: Outcome | undefined,
  refusal: TextRef | undefined,
  into: Observation[],
): void {
  const { key, owner, name, start, end, facts } = call;
  // Hooks and transcripts have texts whole, where spans and logs cut them or say only "Shell command failed".
  const hooksFirst = facts.some(isImported)
    ? facts.toReversed().sort((a, b) => Number(b.source === 'hook') - Number(a.source === 'hook'))
    : facts.toReversed();
  const outcome =
    firstOf(hooksFirst, (data) => (data.outcome === 'interrupted' ? data.outcome : undefined)) ??
    call.outcome ??
    deduced;
  into.push({
    kind: 'tool',
    key,
    owner,
    rank: DECISIVE,
    name,
    start,
    end,
    outcome,
    nativeId: key,
    nativeSpanId: firstOf(facts, (data) => (data.step === 'span' ? data.span : undefined)),
    input:
      firstOf(hooksFirst, (data) => (data.inputIsPartial ? undefined : data.input)) ??
      firstOf(facts, (data) => data.input),
    result: firstOf(hooksFirst, (data) => data.result) ?? (outcome === 'ok' ? refusal : undefined),
    error: firstOf(hooksFirst, (data) => data.error) ?? (outcome === 'denied' ? refusal : undefined),
    description: firstOf(hooksFirst, (data) => data.task?.description),
    editedFile: firstOf(facts, (data) => data.editedFile),
  });
  for (const from of facts) into.push({ kind: 'tool', key, rank: DEDUCED, from });
}
