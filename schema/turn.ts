// The turn model. Times are Unix milliseconds, with a fraction. A figure that is not known is null, never 0.
// `Text` is a string in the API, and a reference to a stored text in the assembler and the store.
import type { Feedback, Finding, FindingKind, Rating } from './evaluation';
import type { Rollup, Tokens } from './rollup';

export type Role = 'main' | 'subagent' | 'system';

/** How a row's place is known: from the vendor's OTLP parents, from ids in hooks or transcripts, or by time alone. */
export type Attribution = 'native' | 'hooks' | 'inferred';

export type SpanKind = 'agent' | 'llm_call' | 'tool_call';

/** Where a record came from. `history` is a transcript sent by `turntree import`, and `feedback` is a reader's. */
export type Source = 'span' | 'log' | 'metric' | 'hook' | 'history' | 'feedback';

/** What the records say of how something ended. `open` has no end yet; `unknown` ended without saying how. */
export type Outcome = 'ok' | 'error' | 'denied' | 'interrupted' | 'cancelled' | 'unknown' | 'open';

/** An outcome as a reader sees it: whether an open row is still running depends on the clock. */
export type Status = Exclude<Outcome, 'open'> | 'running' | 'abandoned';

/** Who ran a turn, and on what. */
export interface Context {
  user: string | null;
  team: string | null;
  repository: string | null;
  branch: string | null;
}

/** What the vendor claims a subagent used. It is shown beside the rollup and never added to it. */
export interface Reported {
  totalTokens: number | null;
  totalToolUses: number | null;
}

/** Something that is known to be missing from a turn's telemetry. */
export interface Gap {
  message: string;
  /** Whether it may hide calls or tokens, which makes the turn's sums partial. */
  affectsSums: boolean;
}

export interface SpanBase<Text> {
  id: string;
  parentId: string | null;
  /** The agent that this row belongs to. An agent's own row names itself. */
  agentId: string;
  /** The agent's name, the model or the tool. */
  name: string;
  start: number;
  end: number | null;
  outcome: Outcome;
  attribution: Attribution;
  /** Why the row stands here, in words. Set on a subagent that is not `native`, and on a placeholder. */
  evidence?: string;
  /** The vendor's id for this agent, request or tool call. */
  nativeId?: string;
  /** The vendor's OTLP span for this row, where there is one. */
  nativeSpanId?: string;
  /** The agent's last message, the model's text or the tool's output. */
  result: Text | null;
  error?: Text;
  /** The short title of the task that an agent was given, also on the call that gave it. */
  description?: Text;
}

/** Usage that a row holds itself. Summed over all rows, it gives the turn's rollup. */
export interface Billed {
  model: string | null;
  tokens: Tokens | null;
  costUsd: number | null;
  costEstimated: boolean;
}

export interface AgentSpan<Text = string> extends SpanBase<Text> {
  kind: 'agent';
  /** The launching agent. */
  parentAgentId: string | null;
  role: Role;
  prompt: Text | null;
  /** This agent's own calls. The rollups of a turn's agents sum to the turn's. */
  rollup: Rollup;
  /** This agent and all below it. */
  subtree: Rollup;
  /** Set when the vendor reports usage for the run as a whole and no model calls. */
  billed?: Billed;
  reported?: Reported;
  /** The run goes on from an earlier run of the same agent. */
  resumed?: true;
  /** The launching call returned before the run ended. */
  background?: true;
  transcriptPath?: string;
  findings?: Finding[];
  feedback?: Feedback[];
}

export interface LlmSpan<Text = string> extends SpanBase<Text>, Billed {
  kind: 'llm_call';
  /** Attempts that failed, retried or not. */
  failedAttempts: number;
  /** The model provider's id for the response. */
  responseId?: string;
}

export interface ToolSpan<Text = string> extends SpanBase<Text> {
  kind: 'tool_call';
  /** The arguments: JSON, where the vendor sends them so. */
  input: Text | null;
  /** The path of the file that the call writes. */
  editedFile?: Text;
  /** Stands in for an unknown launching call, and counts as no call. */
  placeholder?: true;
}

export type TreeSpan<Text = string> = AgentSpan<Text> | LlmSpan<Text> | ToolSpan<Text>;

export interface Turn<Text = string> extends Context, Rollup {
  /** 32 hex digits. It doubles as the trace id. */
  id: string;
  vendor: string;
  /** The agent's version. */
  version: string | null;
  sessionId: string;
  /** The vendor's own turn number, from 1, where it is reliable. */
  number: number | null;
  start: number;
  /** The last activity of any of its agents. */
  end: number;
  /** The main agent's, or `open` while any agent is. */
  outcome: Outcome;
  /** `agent` when nobody typed the prompt. */
  origin: 'user' | 'agent';
  /** The background subagent whose end started this turn. */
  wokenBy?: { turnId: string; agentId: string; name: string };
  prompt: Text | null;
  agents: number;
  subagents: number;
  /** The part of `errors` that is in subagents. */
  subagentErrors: number;
  /** Those that have not ended. */
  openSubagents: number;
  subagentTypes: string[];
  models: string[];
  /** The vendor's own trace ids. */
  traceIds: string[];
  /** How many records of each source went into the tree. */
  sources: Partial<Record<Source, number>>;
  gaps: Gap[];
  /** The kinds of finding in any of its agents. */
  findings: FindingKind[];
  /** The ratings that readers gave any of its agents. */
  ratings: Rating[];
}

/** The tags that every row carries, under the names that they have in OTLP. */
export interface Tags {
  'agent.vendor': string;
  'session.id': string;
  'agent.turn.id': string;
  'agent.role': Role;
  'gen_ai.agent.name': string;
  'evalkit.attribution': Attribution;
}

/** The fields of a span that hold text. */
export const TEXT_FIELDS = ['prompt', 'input', 'result', 'error', 'description', 'editedFile'] as const;
export type TextField = (typeof TEXT_FIELDS)[number];

/** With no activity for this long, an open turn or subagent counts as abandoned. */
export const ABANDONED_AFTER_MS = 15 * 60_000;

export function statusOf(outcome: Outcome, lastActivity: number, now: number): Status {
  if (outcome !== 'open') return outcome;
  return now - lastActivity < ABANDONED_AFTER_MS ? 'running' : 'abandoned';
}

const NEVER_ENDED: Gap = {
  message: 'The turn never reported its end, so whatever it did after its last export is missing.',
  affectsSums: true,
};

/** A turn as it stands at a time. An agent that is killed loses what it has not yet exported. */
export function turnAt<Text>(turn: Turn<Text>, now: number): Turn<Text> & { status: Status } {
  const status = statusOf(turn.outcome, turn.end, now);
  return { ...turn, status, ...(status === 'abandoned' && { partial: true, gaps: [...turn.gaps, NEVER_ENDED] }) };
}

/** A gap can be in any agent of its turn, so it marks them all. */
export function markPartial(agent: AgentSpan<unknown>): void {
  agent.rollup.partial = agent.subtree.partial = true;
}
