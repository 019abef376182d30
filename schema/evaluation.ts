// What is said about a turn: findings by rules, scores by evaluators, and feedback by readers.

/** The kinds of finding, with labels. */
export const FINDINGS = {
  'repeated-call': 'Repeated call',
  'error-streak': 'Error streak',
  'subagent-failed': 'Subagent failed',
  'subagent-abandoned': 'Subagent abandoned',
  'subagent-empty': 'Subagent returned nothing',
  'edit-conflict': 'Same file edited in parallel',
  'cache-miss': 'Cache miss',
  'runaway-cost': 'Far past the usual cost',
} as const;

export type FindingKind = keyof typeof FINDINGS;

export interface Finding {
  kind: FindingKind;
  /** The agent that it counts toward. */
  agentId: string;
  /** A sentence. It holds names and figures, and none of the turn's texts. */
  message: string;
  /** The spans that show it. Of many, only the first are listed. */
  spanIds: string[];
}

export const RATINGS = { up: 'Thumbs up', down: 'Thumbs down' } as const;
export type Rating = keyof typeof RATINGS;

export const MAX_NOTE_LENGTH = 2000;

/** A reader's latest word on an agent's run. That on the main agent is the turn's. */
export interface Feedback {
  rating: Rating;
  note: string;
  /** The name that the reader gave, which nothing verifies. Empty where there is none. */
  reader: string;
  time: number;
}

/** POST turns/{id}/agents/{agentId}/feedback. It replaces that reader's earlier feedback. */
export interface FeedbackRequest {
  /** Null takes the feedback back. */
  rating: Rating | null;
  note?: string;
  reader?: string;
}

/** One `gen_ai.evaluation.result` event. */
export interface Score {
  /** The span that it judges. */
  spanId: string;
  name: string;
  value: number | null;
  label: string | null;
  explanation: string | null;
  /** Why the evaluation itself failed. */
  error: string | null;
  time: number;
}

/** GET turns/{id}/scores */
export interface ScoresReply {
  /** Oldest first. */
  scores: Score[];
}

/** The estimated part of a tool's result in its agent's context. */
export interface ContextGrowth {
  spanId: string;
  tokens: number;
  /** The later model calls that read it. */
  calls: number;
  /** What reading it in those calls cost. Null without a price. */
  costUsd: number | null;
}

export interface AgentContext {
  agentId: string;
  /** What each model call read, cached or not, in order. */
  calls: { spanId: string; cached: number; fresh: number }[];
  /** The largest first. */
  growth: ContextGrowth[];
}

/** GET turns/{id}/context. Agents with no usage on any model call are left out. */
export interface ContextReply {
  agents: AgentContext[];
}
