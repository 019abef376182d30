// Folds the snapshots of each session into one state for each message and tool call.
import { countWhile, entry, groupBy } from '../../record/collections';
import type { Fact } from '../adapter';
import type { Origin } from '../observation';
import type {
  AttemptFact,
  MomentFact,
  OpenCodeFact,
  PromptFact,
  ReplyFact,
  RequestFact,
  StepFact,
  TextFact,
  ToolFact,
} from './facts';

/** A user or assistant message, with its parts. */
export interface Message extends Omit<PromptFact, 'is'>, Omit<ReplyFact, 'is'> {
  role?: 'prompt' | 'reply';
  /** `created`, or the time of its earliest record. */
  start: number;
  request?: RequestFact['request'];
  requestText?: RequestFact['text'];
  texts: Map<string, TextFact>;
  steps: Map<string, StepFact>;
  origins: Origin[];
}

export interface Tool extends ToolFact {
  key: string;
  start: number;
  /** A span says which subagent it launched. */
  launchIsNative?: boolean;
  origins: Origin[];
}

export interface Session {
  id: string;
  parent?: string;
  /** How the parent is known, if not from the plugin, the database or a log. */
  parentKnown?: 'native' | 'inferred';
  agent?: string;
  version?: string;
  created?: number;
  /** All lists are in order of time. */
  messages: Message[];
  tools: Tool[];
  attempts: Fact<AttemptFact>[];
  moments: Fact<MomentFact>[];
}

/** The last of a sorted list that starts no later than a time. */
export function latestAt<Item extends { start: number }>(items: readonly Item[], time: number): Item | undefined {
  return items[countWhile(items, (item) => item.start <= time) - 1];
}

function overwrite<Target extends object>(target: Target, source: Partial<Target>): void {
  for (const field in source) if (source[field] !== undefined) target[field] = source[field]!;
}

/** Snapshots are applied in this order, whenever they arrived: spans, then running states, then final ones. */
function maturity({ data, source }: Fact<OpenCodeFact>): number {
  if (source === 'span' || source === 'log') return 0;
  const isFinal = data.is === 'reply' ? data.completed : data.is === 'tool' ? data.outcome : true;
  return !isFinal ? 1 : source === 'history' ? 2 : 3;
}

function foldMessages(facts: readonly Fact<OpenCodeFact>[]): Message[] {
  const messages = new Map<string, Message>();
  for (const fact of facts) {
    const { data } = fact;
    if (!('message' in data) || data.message === undefined || fact.source === 'span') continue;
    const id = data.message;
    const message = entry(messages, id, (): Message => ({
      message: id,
      start: Infinity,
      texts: new Map(),
      steps: new Map(),
      origins: [],
    }));
    message.start = Math.min(message.start, (data.is === 'tool' && data.start) || fact.time);
    if (data.is === 'tool') {
      message.role ??= 'reply';

      continue;
    }
    message.origins.push(fact);
    if (data.is === 'prompt' || data.is === 'reply') overwrite(message, { ...data, role: data.is });
    if (data.is === 'request') overwrite(message, { request: data.request, requestText: data.text, role: 'prompt' });
    if (data.is === 'step') message.steps.set(data.part, data);
    if (data.is === 'step') message.role = 'reply';
    for (const text of data.is === 'text' ? [data] : data.is === 'prompt' ? (data.parts ?? []) : []) {
      overwrite(
        entry(message.texts, text.part, () => ({ ...text })),
        text,
      );
    }
  }
  for (const message of messages.values()) message.start = message.created ?? message.start;
  return [...messages.values()].sort((a, b) => a.start - b.start || (a.message < b.message ? -1 : 1));
}

/** Some providers repeat call ids. `ai.toolCall` names no message, so it goes to the nearest call of its id. */
function groupToolFacts(facts: readonly Fact<ToolFact>[]): Map<string, Fact<ToolFact>[]> {
  const byKey = groupBy(
    facts.filter(({ data }) => data.message),
    ({ data }) => `${data.message} ${data.call}`,
  );
  const known = [...byKey].map(([key, [first]]) => ({
    key,
    call: first!.data.call,
    start: first!.data.start ?? first!.time,
  }));
  const byCall = groupBy(
    known.sort((a, b) => a.start - b.start),
    ({ call }) => call,
  );
  const spanOf = new Map<string, string | undefined>();
  for (const fact of facts.filter(({ data }) => !data.message)) {
    const calls = byCall.get(fact.data.call) ?? [];
    const after = countWhile(calls, ({ start }) => start <= fact.time);
    const [nearest] = calls
      .slice(Math.max(0, after - 1), after + 1)
      .filter(({ key }) => (spanOf.get(key) ?? fact.data.span) === fact.data.span)
      .sort((a, b) => Math.abs(a.start - fact.time) - Math.abs(b.start - fact.time));
    const key = nearest?.key ?? `span ${fact.data.span}`;
    spanOf.set(key, fact.data.span);
    entry(byKey, key, (): Fact<ToolFact>[] => []).push(fact);
  }
  return byKey;
}

function foldTool(key: string, facts: Fact<ToolFact>[]): Tool {
  const tool: Tool = { is: 'tool', key, call: '', start: facts[0]!.time, origins: facts };
  for (const fact of facts.sort((a, b) => maturity(a as Fact<OpenCodeFact>) - maturity(b as Fact<OpenCodeFact>))) {
    const { task, ...fields } = fact.data;
    overwrite(tool, fields);
    if (task) overwrite((tool.task ??= {}), task);
    tool.launchIsNative ||= fact.source === 'span' && task?.child !== undefined;
  }
  return tool;
}

function foldSession(id: string, facts: Fact<OpenCodeFact>[]): Session {
  const session: Session = { id, messages: [], tools: [], attempts: [], moments: [] };
  const toolFacts: Fact<ToolFact>[] = [];
  for (const fact of facts) {
    const { data } = fact;
    if (data.is === 'session') {
      overwrite(session, { parent: data.parent, agent: data.agent, version: data.version, created: data.created });
    } else if (data.is === 'attempt') {
      overwrite(session, {
        parent: data.parent,
        version: data.version,
        parentKnown: data.parent ? 'native' : undefined,
      });
      session.attempts.push(fact as Fact<AttemptFact>);
    } else if (data.is === 'tool') {
      toolFacts.push(fact as Fact<ToolFact>);
    } else if (!('message' in data)) {
      session.moments.push(fact as Fact<MomentFact>);
    }
  }
  // A fork starts with copies of its original's messages, which keep their times.
  const messages = foldMessages(facts.toSorted((a, b) => maturity(a) - maturity(b)));
  const copied = new Set(
    messages.filter(({ created = Infinity }) => created < (session.created ?? 0)).map(({ message }) => message),
  );
  session.messages = messages.filter(({ message }) => !copied.has(message));
  session.tools = [...groupToolFacts(toolFacts)]
    .map(([key, snapshots]) => foldTool(`${id} ${key}`, snapshots))
    .filter(({ message = '' }) => !copied.has(message))
    .sort((a, b) => a.start - b.start || (a.key < b.key ? -1 : 1));
  return session;
}

/** Every session that the facts name. Each one's parents lead to a root. */
export function foldSessions(facts: readonly Fact<OpenCodeFact>[]): Map<string, Session> {
  const sessions = new Map<string, Session>();
  for (const [id, own] of groupBy(facts, ({ data }) => data.session)) sessions.set(id, foldSession(id, own));
  const named = (id: string): Session => entry(sessions, id, () => foldSession(id, []));
  for (const session of sessions.values()) {
    if (session.parent) named(session.parent);
    for (const { task } of session.tools) if (task?.child) named(task.child).parent ??= session.id;
  }

  // A tool's span names no parent. If nothing else came of its session, its trace is all that places it.
  const ownerOfTrace = new Map(
    facts.toReversed().flatMap(({ data }) => (data.is === 'attempt' ? [[data.trace, data.session]] : [])),
  );
  const parents = new Set([...sessions.values()].map(({ parent }) => parent));
  for (const session of sessions.values()) {
    const { id, parent, version, messages, attempts, tools } = session;
    if (parent || version || messages.length || attempts.length || parents.has(id)) continue;
    Object.assign(session, { parent: ownerOfTrace.get(tools[0]?.trace), parentKnown: 'inferred' });
    if (!session.parent) sessions.delete(id);
  }

  const climbedFrom = new Map<Session, Session>();
  for (const first of sessions.values()) {
    let step: Session | undefined = first;
    for (; step && !climbedFrom.has(step); step = sessions.get(step.parent ?? '')) climbedFrom.set(step, first);
    if (step && climbedFrom.get(step) === first) step.parent = undefined;
  }
  return sessions;
}
