// The query API under /api/v1. A failed request answers with `ErrorReply`.
import type { Finding } from './evaluation';
import type { Json, JsonObject } from './json';
import type { Rollup } from './rollup';
import type { AgentSpan, Context, Source, Status, Tags, TextField, TreeSpan, Turn } from './turn';

/** Texts in a turn's tree are cut to this many characters. */
export const EXCERPT_LENGTH = 4096;
/** Prompts in lists are cut to this many. */
export const PREVIEW_LENGTH = 240;
export const MAX_PAGE_SIZE = 1000;

export interface ErrorReply {
  error: string;
}

export interface PageQuery {
  from?: number;
  to?: number;
  limit?: number;
  /** The `next` of the page before. */
  cursor?: string;
}

/** Each may be given several times, and then matches any of its values. */
export const TURN_FILTERS = [
  'vendor',
  'user',
  'team',
  'repository',
  'branch',
  'model',
  'subagentType',
  'finding',
  'feedback',
] as const;
export type TurnFilter = (typeof TURN_FILTERS)[number];
export type TurnFilters = Partial<Record<TurnFilter, string[]>>;

export const TURN_SORTS = ['newest', 'cost', 'duration'] as const;

/** GET turns */
export interface TurnsQuery extends PageQuery, TurnFilters {
  /** Text in a prompt, a reply or a tool call, in any case. An id of a turn, session or vendor's trace matches too. */
  q?: string;
  hasErrors?: boolean;
  sort?: (typeof TURN_SORTS)[number];
}

export interface TurnSummary extends Turn {
  status: Status;
  durationMs: number;
  /** Its prompt was exported, and text retention has since dropped it. */
  promptExpired?: true;
}

export interface TurnsReply {
  turns: TurnSummary[];
  next: string | null;
}

/** GET filters?from&to: the values that each filter has in that time. */
export type FiltersReply = Record<TurnFilter, string[]>;

/** GET sessions */
export interface SessionsQuery extends PageQuery, TurnFilters {}

export interface SessionSummary extends Context, Rollup {
  id: string;
  vendor: string;
  version: string | null;
  start: number;
  end: number;
  status: Status;
  /** The first turn's prompt. */
  prompt: string | null;
  promptExpired?: true;
  turnCount: number;
  subagents: number;
}

export interface SessionsReply {
  sessions: SessionSummary[];
  next: string | null;
}

/** GET sessions/{id} */
export interface SessionReply extends SessionSummary {
  turns: TurnSummary[];
}

/** What a vendor may leave out. */
export type Unexported =
  'prompt' | 'reply' | 'toolInput' | 'toolResult' | 'llmCalls' | 'tokens' | 'cacheWrite' | 'cost' | 'subagents';

/** GET vendors: `{vendors: VendorInfo[]}` */
export interface VendorInfo {
  id: string;
  label: string;
  /** Why a null field is null, and how to turn it on where that is possible. */
  notExported: Partial<Record<Unexported, string>>;
  /** What the vendor's own subagent totals measure. */
  reportedTotals?: string;
}

export type Span = TreeSpan & {
  status: Status;
  attributes: Tags;
  /** The full length of each text that was cut. */
  cut?: Partial<Record<TextField, number>>;
  /** Its texts were exported, and text retention has since dropped them. */
  textExpired?: true;
};

/** GET turns/{id}. The id may also be one of the vendor's trace ids. */
export interface TurnReply extends TurnSummary {
  /** Parents come before their children, and siblings in order of start. */
  spans: Span[];
  /** Changes whenever the turn does. */
  revision: string;
  /** `index` counts from 1. */
  position: { index: number; of: number; previousId: string | null; nextId: string | null };
  vendorInfo: VendorInfo;
  resumeCommand: string | null;
  /** The findings that the clock decides. All others are on their agents' spans. */
  timedFindings: Finding[];
}

/**
 * GET turns/{id}/changes?since={revision}. Its `spans` are only those that are new or differ; apply it with `applyChanges`.
 */
export interface ChangesReply extends TurnReply {
  removed: string[];
}

/** GET turns/{id}/agents: `{agents: Agent[]}`, with each agent's own rollup spread into it. */
export interface Agent extends Omit<AgentSpan, 'kind' | 'agentId' | 'rollup'>, Rollup {
  /** The launching agent. */
  parentId: string | null;
  status: Status;
}

export interface SourceRecord {
  id: string;
  source: Source;
  name: string;
  time: number;
  resource: JsonObject;
  /** The record as stored, after masking. */
  content: JsonObject;
}

/** GET turns/{id}/spans/{spanId}: the span with whole texts, and what it was made from. */
export interface SpanReply {
  span: Span;
  records: SourceRecord[];
}

/** GET turns/{id}/metadata */
export interface MetadataReply {
  resources: JsonObject[];
}

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** GET turns/{id}/logs */
export interface LogsQuery extends Pick<PageQuery, 'limit' | 'cursor'> {
  /** Agents' span ids. Without any, all agents. */
  agent?: string[];
  level?: LogLevel[];
  q?: string;
  /** Include housekeeping lines. */
  noise?: boolean;
}

export interface LogLine {
  id: string;
  agentId: string;
  time: number;
  level: LogLevel;
  name: string;
  noise: boolean;
  body: Json;
  attributes: JsonObject;
}

export interface LogsReply {
  /** Oldest first. */
  logs: LogLine[];
  next: string | null;
  /** Lines that match, on all pages. */
  total: number;
  /** Housekeeping lines that match, shown or not. */
  noise: number;
}

/** A step read from a transcript, in the shape of a span. `nativeId` ties it to the stored span, where there is one. */
export interface TranscriptStep {
  kind: 'prompt' | 'llm_call' | 'tool_call';
  name: string;
  nativeId?: string;
  start: number | null;
  end: number | null;
  status: Status;
  input: string | null;
  result: string | null;
}

/** GET turns/{id}/agents/{agentId}/transcript. It answers 200 even when there is nothing to read. */
export interface TranscriptReply {
  state: 'whole' | 'partial' | 'unavailable';
  /** Why it is not whole, in plain words. */
  explanation: string | null;
  steps: TranscriptStep[];
}

/** Records that were kept but not understood. */
export interface UnreadRecords {
  vendor: string;
  name: string;
  /** `unknown`: a shape that the adapter does not know. `failed`: the adapter threw. */
  problem: 'unknown' | 'failed';
  count: number;
}

/** GET status */
export interface StatusReply {
  /** Acknowledged records that do not show in the API yet. */
  pending: number;
  version: string;
  /** Each vendor's latest record, by the collector's clock. */
  lastHeard: Record<string, number>;
  unread: UnreadRecords[];
  /** Sessions that could not be assembled since the collector started. */
  failedSessions: { key: string; error: string }[];
  /** Why the store cannot be written at the moment. */
  storeError: string | null;
  disk: { storeBytes: number; queueBytes: number };
}
