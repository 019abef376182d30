import type { Gap } from '../../../schema/turn';
import type { Fact } from '../adapter';
import type { AgentObservation, Observation, TurnObservation, Usage } from '../observation';
import type { GenAiFact } from './facts';
import { runsOf, type Run } from './runs';
import { topSteps, type Step } from './trace';
import { divideIntoTurns, type TurnSteps } from './turns';

const BY_TIME = 'Its parent span has not arrived, so it is placed in the turn of its trace that was running then.';
const AS_SENT = 'The sender labelled this link as not coming from its own spans.';
const PARENTS_MISSING: Gap = {
  message: 'Some parent spans have not arrived, so calls may be shown under the wrong agent.',
  affectsSums: false,
};

const total = (usage: Usage = {}): number =>
  (usage.input ?? 0) + (usage.output ?? 0) + (usage.cacheRead ?? 0) + (usage.cacheWrite ?? 0);

/** The runs whose spans only repeat what was used below them. */
function runsThatRepeatUsage(runs: readonly Run[]): Set<Run> {
  const repeats = new Set<Run>();
  const callsBelow = new Set<Run | undefined>();
  const usedBelow = new Map<Run | undefined, number>();
  for (const run of runs.toReversed()) {
    const data = run.spans.find((span) => span.data.usage)?.data;
    const below = usedBelow.get(run) ?? 0;
    if (data && !data.assembled && (callsBelow.has(run) || (below > 0 && below === total(data.usage))))
      repeats.add(run);
    if (callsBelow.has(run) || run.calls.some((call) => call.data.usage)) callsBelow.add(run.parent);
    usedBelow.set(run.parent, (usedBelow.get(run.parent) ?? 0) + below + (repeats.has(run) ? 0 : total(data?.usage)));
  }
  return repeats;
}

type RunFields = Omit<TurnObservation & Pick<AgentObservation, 'name'>, 'kind'>;

function runFields(run: Run, repeatsUsage: boolean): RunFields {
  const [own] = run.spans;
  const field = <Name extends keyof GenAiFact>(name: Name): GenAiFact[Name] =>
    run.spans.find(({ data }) => data[name] !== undefined)?.data[name];
  const modelCalls = run.calls.filter(({ data }) => data.kind === 'llm');
  return {
    key: run.key,
    rank: 0,
    from: own?.fact,
    name: run.name,
    start: own?.fact.time,
    end: own?.data.end,
    outcome: own?.data.outcome,
    error: own?.data.error,
    attribution: own?.data.attribution,
    nativeId: field('nativeId'),
    nativeSpanId: own?.id,
    model: field('model'),
    usage: repeatsUsage ? undefined : field('usage'),
    costUsd: repeatsUsage ? undefined : field('costUsd'),
    prompt: field('input') ?? modelCalls[0]?.data.input,
    result: field('result') ?? (own?.data.outcome === 'ok' ? modelCalls.at(-1)?.data.result : undefined),
    logScopes: run.logScopes,
  };
}

function turnObservation({ root, loose }: TurnSteps, main: Run, fields: RunFields): TurnObservation {
  const first = (root ?? loose[0])!;
  const conversation = [first, ...main.calls].find(({ data }) => data.conversation)?.data.conversation;
  const traceId = first.fact.key.slice(first.fact.key.indexOf(':') + 1);
  const waitsForParent = loose.some((step) => step.missing !== undefined);
  const last = root || waitsForParent ? undefined : loose.at(-1)?.data;
  return {
    ...fields,
    ...(last && { end: last.end, outcome: last.outcome, result: last.result }),
    ...first.data.context,
    kind: 'turn',
    session: conversation ?? first.data.process ?? traceId,
    vendor: first.data.vendor,
    version: first.data.version,
    // Only a sender that tags its main agent chooses that name.
    name: first.data.role === 'main' ? main.name : undefined,
    traceIds: [traceId],
    onlyIfActive: root?.data.kind === 'workflow' && !root.data.role,
    gaps: root && waitsForParent ? [PARENTS_MISSING] : undefined,
  };
}

function agentObservation(run: Run, fields: RunFields): AgentObservation {
  const data = run.spans[0]?.data;
  const attribution = fields.attribution ?? (run.loose ? 'inferred' : 'native');
  return {
    ...fields,
    kind: 'agent',
    role: (data ?? run.calls[0]?.data)?.role === 'system' ? 'system' : 'subagent',
    launcher: run.launcher?.id,
    parent: run.parent?.key,
    attribution,
    evidence: fields.attribution ? AS_SENT : BY_TIME,
    reportedTokens: data?.reportedTokens,
    reportedToolUses: data?.reportedToolUses,
  };
}

function callObservation(step: Step, owner: string, byTime: boolean): Observation {
  const { end, outcome, error, nativeId, result, ...data } = step.data;
  const attribution = data.attribution ?? (byTime ? 'inferred' : undefined);
  const call = { key: step.id, nativeSpanId: step.id, rank: 0, from: step.fact, start: step.fact.time, owner };
  const fields = { ...call, end: outcome === 'open' ? undefined : end, outcome, error, nativeId, result, attribution };
  const { tool: name, input, description, editedFile, model, usage, costUsd, failedAttempts } = data;
  return data.kind === 'tool'
    ? { ...fields, kind: 'tool', name, input, description, editedFile }
    : { ...fields, kind: 'llm', model, usage, costUsd, failedAttempts, responseId: nativeId };
}

export function observe(facts: readonly Fact<GenAiFact>[]): Observation[] {
  if (!facts.some(({ data }) => data.kind)) return [];
  return divideIntoTurns(topSteps(facts)).flatMap((turn, i) => {
    // A root span arrives last. The first turn's key leaves it out, so that the turn keeps its id when it does.
    const first = (turn.root ?? turn.loose[0])!;
    const runs = runsOf(turn, i === 0 ? first.fact.key : `${first.fact.key} ${first.id}`);
    const repeats = runsThatRepeatUsage(runs);
    const byTime = new Set(turn.loose.filter((step) => turn.root || step.missing !== undefined));
    return runs.flatMap((run) => {
      const fields = runFields(run, repeats.has(run));
      const own = run.parent ? agentObservation(run, fields) : turnObservation(turn, run, fields);
      return [own, ...run.calls.map((call) => callObservation(call, run.key, byTime.has(call)))];
    });
  });
}
