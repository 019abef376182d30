// Finds the tool call behind each run of a subagent. The agent sends no span for a subagent and never names that call outright.
import type { Attribution } from '../../../schema/turn';
import { countWhile, entry } from '../../record/collections';
import type { Fact } from '../adapter';
import { firstOf, type Call, type ToolCall } from './calls';
import { delegates } from './content';
import type { PromptData, SubagentData } from './facts';

export interface Launch {
  tool: ToolCall;
  attribution: Attribution;
  evidence?: string;
}

/** All that one subagent id did, over all its runs. */
export interface Subagent {
  id: string;
  calls: Call<unknown>[];
  events: Fact<SubagentData>[];
  /** In order of time. */
  launches: Launch[];
}

/** A stretch of work that begins with the subagent's first record, or with the first after it stopped. */
interface Episode {
  subagent: Subagent;
  start: number;
  /** The end of the episode before. */
  after: number;
  /** The start that the agent itself reported, which is within milliseconds of the launch. */
  exactStart?: number;
}

const EXACT_MS = 50;
/** Hooks can be stamped this much out of order. */
const SLACK_MS = 150;
/** A subagent shows its first sign of life within this time. */
const START_UP_MS = 10_000;
const MAX_CANDIDATES = 64;

const BY_RESULT = "The launching call's result names this subagent's id.";
const BY_FILE = 'The notes beside its transcript name the launching call.';
const BY_NOTICE = 'The notice of its end names this subagent and the launching call.';
const BY_EXACT_TIME =
  'No record names its launching call. By its own report, it started within milliseconds of this one.';
const BY_ORDER = 'No record names its launching call. This one fits by time and order.';

export function findLaunches(
  subagents: Map<string, Subagent>,
  tools: Map<string, ToolCall>,
  prompts: readonly Fact<PromptData>[],
): void {
  const taken = new Set<ToolCall>();
  const add = (
    subagent: Subagent | undefined,
    tool: ToolCall | undefined,
    attribution: Attribution,
    evidence?: string,
  ): void => {
    if (!subagent || !tool || tool.agent === subagent.id || subagent.launches.some((launch) => launch.tool === tool))
      return;
    subagent.launches.push({ tool, attribution, evidence });
    taken.add(tool);
  };

  const toolOfSpan = new Map<string | undefined, ToolCall>();
  for (const tool of tools.values()) for (const { data } of tool.facts) if (data.span) toolOfSpan.set(data.span, tool);
  for (const subagent of subagents.values()) {
    for (const { under, knowsParent } of subagent.calls)
      if (knowsParent) add(subagent, toolOfSpan.get(under), 'native');
    for (const { data, source } of subagent.events) {
      add(
        subagent,
        toolOfSpan.get(data.under),
        source === 'hook' ? 'hooks' : 'native',
        'Its hooks ran inside the span of this call.',
      );
    }
  }
  for (const tool of tools.values()) {
    const id = firstOf(tool.facts, (data) => data.launched?.agent);
    if (id)
      add(
        entry(subagents, id, (): Subagent => ({ id, calls: [], events: [], launches: [] })),
        tool,
        'hooks',
        BY_RESULT,
      );
  }
  for (const subagent of subagents.values()) {
    add(subagent, tools.get(firstOf(subagent.events, (data) => data.launcher) ?? ''), 'hooks', BY_FILE);
  }
  for (const { data } of prompts) {
    if (data.notifies?.tool) add(subagents.get(data.notifies.agent), tools.get(data.notifies.tool), 'hooks', BY_NOTICE);
  }

  const candidates = [...tools.values()]
    .filter((tool) => delegates(tool.name) && tool.outcome !== 'denied' && !taken.has(tool))
    .sort((a, b) => a.runsFrom - b.runsFrom);
  const unexplained = candidates.length ? [...subagents.values()].flatMap(episodesOf).filter(lacksLaunch) : [];
  // Those with an exact start choose first.
  unexplained.sort(
    (a, b) => Number(!a.exactStart) - Number(!b.exactStart) || (a.exactStart ?? a.start) - (b.exactStart ?? b.start),
  );
  for (const episode of unexplained) {
    const upTo = countWhile(candidates, (tool) => tool.runsFrom <= (episode.exactStart ?? episode.start) + SLACK_MS);
    const fitting = candidates
      .slice(Math.max(0, upTo - MAX_CANDIDATES), upTo)
      .filter((tool) => !taken.has(tool) && fits(tool, episode));
    const offset = (tool: ToolCall): number => Math.abs(episode.exactStart! - tool.runsFrom);
    const exact = fitting.filter((tool) => offset(tool) < EXACT_MS).sort((a, b) => offset(a) - offset(b))[0];
    const inOrder = (): ToolCall | undefined =>
      fitting.find((tool) => tool.name !== 'Skill' && episode.start - tool.runsFrom < START_UP_MS) ?? fitting.at(-1);
    add(episode.subagent, exact ?? inOrder(), 'inferred', exact ? BY_EXACT_TIME : BY_ORDER);
  }
  for (const { launches } of subagents.values()) launches.sort((a, b) => a.tool.start - b.tool.start);
}

export function typeOf({ calls, events }: Subagent): string | undefined {
  const named = firstOf(events, (data) => (data.agentType === 'custom' ? undefined : data.agentType));
  return named ?? calls.find((call) => call.agentType)?.agentType;
}

function episodesOf(subagent: Subagent): Episode[] {
  const all = [
    ...subagent.calls.map(({ start, untimed }) => ({ time: start, untimed, event: undefined })),
    ...subagent.events.map(({ time, untimed, data }) => ({ time, untimed, event: data })),
  ];
  const timed = all.filter((moment) => !moment.untimed);
  const episodes: Episode[] = [];
  let stoppedAt: number | undefined = -Infinity;
  for (const { time, event } of (timed.length ? timed : all).sort((a, b) => a.time - b.time)) {
    const stops = event !== undefined && event.step !== 'start';
    if (stoppedAt !== undefined && (!stops || !episodes.length))
      episodes.push({ subagent, start: time, after: stoppedAt });
    if (event?.start !== undefined) episodes.at(-1)!.exactStart ??= event.start;
    stoppedAt = stops ? time : undefined;
  }
  return episodes;
}

function lacksLaunch({ subagent, start, after }: Episode): boolean {
  if (after === -Infinity)
    return !subagent.launches.some(({ tool }) => tool.name !== 'SendMessage' || tool.start <= start + SLACK_MS);
  return !subagent.launches.some(({ tool }) => tool.start >= after - SLACK_MS && tool.start <= start + SLACK_MS);
}

function fits(tool: ToolCall, { subagent, start, after, exactStart }: Episode): boolean {
  const resumes = after !== -Infinity;
  if (resumes !== (tool.name === 'SendMessage') || tool.agent === subagent.id || tool.runsFrom < after - SLACK_MS)
    return false;
  // A call that failed launched nothing afterwards. One that went well may have launched in the background.
  const grace = tool.outcome === 'ok' && tool.name !== 'Skill' ? START_UP_MS : SLACK_MS;
  if (tool.end !== undefined && tool.end + grace < (exactStart ?? start)) return false;
  if (resumes) return true;

  const told = subagent.calls.find((call) => call.knowsParent);
  const [asked, type] = [firstOf(tool.facts, (data) => data.task?.type), typeOf(subagent)];
  return (!told || told.parentAgent === tool.agent) && (!asked || !type || asked === 'custom' || asked === type);
}
