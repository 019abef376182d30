// Joins the records of each model call and tool call, so that each call is placed once.
import type { Outcome } from '../../../schema/turn';
import { countWhile, entry, groupBy } from '../../record/collections';
import type { Fact } from '../adapter';
import { isImported, isNative, rankOf, type LlmData, type Position, type ToolData } from './facts';

export interface Call<Data> extends Position {
  key: string;
  /** Best source first. */
  facts: Fact<Data>[];
  start: number;
  end?: number;
  outcome?: Outcome;
  /** Only hooks with no time header report it. */
  untimed?: true;
  /** A span or log reports it, so a missing `parentAgent` means the main agent. */
  knowsParent: boolean;
  agentType?: string;
  /** The key of the run that made it, once that is known. */
  owner?: string;
}

export interface LlmCall extends Call<LlmData> {
  purpose?: string;
}

export interface ToolCall extends Call<ToolData> {
  name?: string;
  request?: string;
  /** When it was allowed to run. */
  runsFrom: number;
}

/** A span and a log of one call end within this time of each other. */
const SAME_CALL_MS = 100;
/** And its last row in the transcript within this time. */
const SAME_ROW_MS = 5000;

/** The first value that any of the facts has. */
export function firstOf<Data, Value>(
  facts: readonly Fact<Data>[],
  read: (data: Data) => Value | undefined,
): Value | undefined {
  for (const { data } of facts) {
    const value = read(data);
    if (value !== undefined) return value;
  }
  return undefined;
}

/** A call that was imported while it ran is imported again once it has ended. */
function bestFirst(a: Fact, b: Fact): number {
  return rankOf(b) - rankOf(a) || (isImported(a) ? b.time - a.time : 0);
}

function join<Data extends LlmData | ToolData>(key: string, facts: Fact<Data>[]): Call<Data> {
  const best = facts.sort(bestFirst)[0]!;
  return {
    key,
    facts,
    promptId: firstOf(facts, (data) => data.promptId),
    under: firstOf(facts, (data) => data.under),
    agent: firstOf(facts, (data) => data.agent),
    parentAgent: firstOf(facts, (data) => data.parentAgent),
    agentType: firstOf(facts, (data) => (data.agentType === 'custom' ? undefined : data.agentType)),
    start: firstOf(facts, (data) => data.start) ?? best.time,
    end: firstOf(facts, (data) => data.end),
    outcome: firstOf(facts, (data) => data.outcome),
    untimed: best.untimed,
    knowsParent: isNative(best),
  };
}

export function joinLlmCalls(facts: readonly Fact<LlmData>[]): LlmCall[] {
  const byKey = new Map<string, Fact<LlmData>[]>();
  // A call that never reached the API has no request id. Its span starts first, and its log follows at the span's end.
  const unclaimedSpans = new Map<string, Fact<LlmData>[]>();
  const unnamedRows: Fact<LlmData>[] = [];
  for (const fact of facts) {
    const { request, agent, usage, end = 0 } = fact.data;
    if (!request && isImported(fact)) {
      unnamedRows.push(fact);
      continue;
    }
    let key = request ?? fact.id;
    if (!request) {
      const alike = entry(unclaimedSpans, `${agent} ${usage?.input} ${usage?.output}`, (): Fact<LlmData>[] => []);
      const last = alike.slice(-16);
      const span =
        fact.source === 'span' ? undefined : last.find((other) => Math.abs(other.data.end! - end) < SAME_CALL_MS);
      if (span) key = alike.splice(alike.lastIndexOf(span), 1)[0]!.id;
      else if (fact.source === 'span') alike.push(fact);
    }
    entry(byKey, key, (): Fact<LlmData>[] => []).push(fact);
  }
  if (unnamedRows.length) joinRows(unnamedRows, byKey);
  return [...byKey].map(([key, parts]) =>
    Object.assign(join(key, parts), { purpose: firstOf(parts, (data) => data.purpose) }),
  );
}

/** Behind a gateway that gives no request ids, a transcript's call is the live one that read the same tokens at the same time. */
function joinRows(rows: readonly Fact<LlmData>[], byKey: Map<string, Fact<LlmData>[]>): void {
  const likeness = ({ data: { usage } }: Fact<LlmData>): string =>
    `${usage?.input} ${usage?.cacheRead} ${usage?.cacheWrite}`;
  const live = [...byKey].flatMap(([key, parts]) => {
    const fact = parts.find((part) => isNative(part) && part.data.outcome);
    return fact ? [{ key, like: likeness(fact), end: fact.data.end! }] : [];
  });
  const alike = groupBy(
    live.sort((a, b) => a.end - b.end),
    (call) => call.like,
  );
  const takenBy = new Map<string, string>();
  for (const fact of rows) {
    const row = fact.data.row ?? fact.id;
    const calls = alike.get(likeness(fact)) ?? [];
    const next = countWhile(calls, (call) => call.end < fact.time);
    const apart = (call: { end: number }): number => Math.abs(call.end - fact.time);
    const [nearest] = calls
      .slice(Math.max(0, next - 4), next + 4)
      .filter((call) => apart(call) < SAME_ROW_MS && (takenBy.get(call.key) ?? row) === row)
      .sort((a, b) => apart(a) - apart(b));
    if (nearest) takenBy.set(nearest.key, row);
    entry(byKey, nearest?.key ?? row, (): Fact<LlmData>[] => []).push(fact);
  }
}

export function joinToolCalls(facts: readonly Fact<ToolData>[]): Map<string, ToolCall> {
  const byKey = new Map<string, Fact<ToolData>[]>();
  for (const fact of facts) entry(byKey, fact.data.id, (): Fact<ToolData>[] => []).push(fact);
  const calls = new Map<string, ToolCall>();
  for (const [key, parts] of byKey) {
    const call = join(key, parts);
    calls.set(
      key,
      Object.assign(call, {
        // The result log calls every MCP tool `mcp_tool`.
        name:
          firstOf(parts, (data) => (data.name === 'mcp_tool' ? undefined : data.name)) ??
          firstOf(parts, (data) => data.name),
        request: firstOf(parts, (data) => data.request),
        runsFrom:
          firstOf(parts, (data) => (data.step === 'decision' || data.step === 'execution' ? data.start : undefined)) ??
          call.start,
      }),
    );
  }
  return calls;
}

/** The name of a side call's purpose. Undefined for an agent's own work. */
export function sidePurpose({ purpose }: LlmCall): string | undefined {
  if (
    purpose === undefined ||
    purpose === 'sdk' ||
    purpose.startsWith('repl_main_thread') ||
    purpose.startsWith('agent.')
  )
    return undefined;
  return SIDE_NAMES.get(purpose) ?? purpose.replaceAll('_', '-');
}

const SIDE_NAMES = new Map([
  ['generate_session_title', 'title'],
  ['compact', 'compaction'],
  ['agent_summary', 'agent-progress-summary'],
]);
