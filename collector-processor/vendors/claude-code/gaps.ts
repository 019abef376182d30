// What is known to be missing from a turn. Claude Code numbers its logs, reports each call twice and keeps a cost
// metric, so most lost requests leave a trace in what did arrive.
import { formatCost, plural } from '../../../schema/format';
import type { Gap } from '../../../schema/turn';
import { countWhile, groupBy } from '../../record/collections';
import type { Fact } from '../adapter';
import { firstOf, type Call, type LlmCall, type ToolCall } from './calls';
import { isImported, type CostData, type Data, type FactsByType } from './facts';
import { SAME_PROMPT_MS, type TurnFacts } from './turns';

/** All that counts toward a turn, in any of its agents. */
export interface WholeTurn {
  turn: TurnFacts;
  llms: LlmCall[];
  tools: ToolCall[];
  /** All its agents have ended, so that what has not arrived is no longer merely late. */
  ended: boolean;
  /** The time up to which records of it could have been sent. */
  until: number;
}

/** Something that was lost between two times. */
interface Loss extends Gap {
  from: number;
  to: number;
}

/** A call's cost is added to the metric within this time of its end. */
const METRIC_LAG_MS = 250;
const COST_TOLERANCE_USD = 1e-5;
const MAX_LOSSES = 5;

const lost = (message: string): Gap => ({ message, affectsSums: true });
const has = (facts: readonly Fact[], source: Fact['source']): boolean => facts.some((fact) => fact.source === source);

/** Each process numbers its logs from 0, and a session may have had several, or have begun in the middle of one. */
function holesIn(all: readonly Fact<Data>[], { sessionEnd, prompt }: FactsByType): Loss[] {
  const logs = all.filter(({ data }) => data.sequence !== undefined);
  logs.sort((a, b) => a.time - b.time || a.data.sequence! - b.data.sequence!);
  const counts = new Map<number, number>();
  for (const { data } of logs) counts.set(data.sequence!, (counts.get(data.sequence!) ?? 0) + 1);
  const holes: Loss[] = [];
  logs.forEach(({ time: to, data: { sequence = 0 } }, i) => {
    const before = logs[i - 1];
    const missing = before ? sequence - before.data.sequence! - 1 : 0;
    if (missing <= 0 || (counts.get(sequence - 1) ?? 0) >= counts.get(sequence)!) return;
    const from = before!.time;
    // An ended session can be taken up by a process that has been counting in another.
    const [ended = 0, prompted = 0] = [sessionEnd, prompt].map(
      (facts: readonly Fact[]) => facts[countWhile(facts, ({ time }) => time <= from) - 1]?.time,
    );
    if (ended > prompted && !prompt.some(({ time }) => from < time && time < to - SAME_PROMPT_MS)) return;
    const message = `Claude Code numbers its log events, and ${plural(missing, 'event')} after number ${before!.data.sequence} never arrived.`;
    holes.push({ ...lost(message), from, to });
  });
  return holes;
}

/** Compares each export of the cost metric with the calls that ended in the time that it covers. */
function costDifferences(points: readonly Fact<CostData>[], llms: readonly LlmCall[]): Loss[] {
  if (!points.length) return [];
  const calls = llms
    .filter(({ facts }) => facts.some(({ data }) => data.usage))
    .map(({ facts, start, end = start }) => ({ end, usd: firstOf(facts, (data) => data.cost) }))
    .sort((a, b) => a.end - b.end);
  const [spent, unpriced] = [[0], [0]];
  for (const { usd } of calls) {
    spent.push(spent.at(-1)! + (usd ?? 0));
    unpriced.push(unpriced.at(-1)! + Number(usd === undefined));
  }
  const between = (sums: number[], from: number, to: number): number =>
    Math.max(0, sums[countWhile(calls, ({ end }) => end <= to)]! - sums[countWhile(calls, ({ end }) => end < from)]!);

  const differences: Loss[] = [];
  // A cumulative metric repeats an earlier difference in every export.
  const earlier = new Map<number, { to: number; difference: number }>();
  for (const [to, exported] of groupBy(points, (point) => point.time)) {
    const start = exported.reduce((first, { data }) => Math.min(first, data.start), to);
    const stated = exported.reduce((sum, { data }) => sum + data.usd, 0);
    if (between(unpriced, start - METRIC_LAG_MS, to + METRIC_LAG_MS)) continue;
    const [least, most] = [METRIC_LAG_MS, -METRIC_LAG_MS].map((lag) => between(spent, start + lag, to - lag));
    const difference = stated - Math.min(most!, Math.max(least!, stated));
    const { to: from, difference: known } = earlier.get(start) ?? { to: start, difference: 0 };
    earlier.set(start, { to, difference });
    if (Math.abs(difference) < Math.abs(known) + COST_TOLERANCE_USD) continue;
    const amount = `${formatCost(Math.abs(difference - known))} ${difference > 0 ? 'more' : 'less'}`;
    const message = `Claude Code's own cost metric shows ${amount} than the model calls that arrived for the time around this turn.`;
    differences.push({ message, affectsSums: difference > 0, from, to });
  }
  return differences;
}

/** Where one source reports what another should have reported too. */
function disagreementsIn({ turn, llms, tools, ended }: WholeTurn, sendsSpans: boolean): Gap[] {
  const gaps: Gap[] = [];
  const calls: Call<unknown>[] = [...llms, ...tools];
  const count = <Each>(some: Each[], test: (call: Each) => boolean, noun: string, say: (many: string) => Gap): void => {
    const found = some.filter(test).length;
    if (found) gaps.push(say(plural(found, noun)));
  };
  const tokensDiffer = ({ facts: [span, log] }: LlmCall): boolean =>
    span?.source === 'span' &&
    log?.source === 'log' &&
    Boolean(span.data.usage && log.data.usage) &&
    (span.data.usage!.input !== log.data.usage!.input || span.data.usage!.output !== log.data.usage!.output);
  count(llms, tokensDiffer, 'model call', (many) => ({
    message: `Spans and logs give different token counts for ${many}. Those of the logs are shown.`,
    affectsSums: false,
  }));
  // A transcript holds all the calls of a turn.
  if (!ended || turn.prompts.some(isImported)) return gaps;

  const [hasSpans, hasLogs] = (['span', 'log'] as const).map((source) => calls.some(({ facts }) => has(facts, source)));
  if (hasSpans && !has(turn.prompts, 'span'))
    gaps.push(lost("The turn's root span never arrived, and the spans that were sent with it are missing too."));
  // A log names a span only while tracing is on.
  const lostItsSpan = ({ facts, under }: LlmCall): boolean => sendsSpans && Boolean(under) && !has(facts, 'span');
  count(llms, lostItsSpan, 'model call', (many) =>
    lost(`The logs report ${many} for which no span arrived. Only spans report retries, so errors may be missing.`),
  );
  if (hasSpans || hasLogs) {
    count(
      tools,
      (call) => !call.knowsParent && call.outcome !== undefined,
      'tool call',
      (many) => lost(`Hooks report ${many} that no span or log does, so model calls may be missing too.`),
    );
  }
  return gaps;
}

/** The first logs of a process leave no hole when they are lost, but they hold a prompt. */
function lostPrompts(turns: readonly WholeTurn[]): Loss[] {
  const gap = lost('The log of a prompt never arrived, so the calls that were sent with it are missing too.');
  return turns
    .filter(
      ({ turn, llms }) =>
        turn.prompts.every(({ source }) => source === 'hook') && llms.some(({ facts }) => has(facts, 'log')),
    )
    .map(({ turn }) => ({ ...gap, from: turn.start, to: turn.start + 1 }));
}

const MORE = lost('More was lost in the same way.');
const MISPLACED = lost('It resumes a subagent from a turn with gaps, where some of its work may have been counted.');

/** The gaps of each turn, in the order of `turns`. */
export function findGaps(all: readonly Fact<Data>[], facts: FactsByType, turns: readonly WholeTurn[]): Gap[][] {
  const llms = turns.flatMap((turn) => turn.llms);
  const losses = [...holesIn(all, facts), ...lostPrompts(turns), ...costDifferences(facts.cost, llms)];
  const sendsSpans = has(all, 'span');
  let unsureUntil = 0;
  return turns.map((whole, i) => {
    const { turn, tools, until } = whole;
    const during = losses.filter(({ from, to }) => from < until && (i === 0 || to > turn.start));
    const gaps = [
      ...disagreementsIn(whole, sendsSpans),
      ...during.slice(0, MAX_LOSSES).map(({ message, affectsSums }) => ({ message, affectsSums })),
      ...(during.slice(MAX_LOSSES).some((loss) => loss.affectsSums) ? [MORE] : []),
      ...(turn.start < unsureUntil && tools.some(({ name }) => name === 'SendMessage') ? [MISPLACED] : []),
    ];
    if (gaps.some((gap) => gap.affectsSums)) unsureUntil = Math.max(unsureUntil, until);
    return gaps;
  });
}
