// What an adapter tells the assembler. Observations of one kind and key describe one thing: the assembler takes
// each field from the highest rank that sets it, and from the first of equal ranks. List fields are joined.
import type { Attribution, Context, Gap, Outcome, Source } from '../../schema/turn';
import type { TextRef } from '../record/text';

/** The record behind a fact. */
export interface Origin {
  /** The record's id. */
  id: string;
  /** The key that it is stored under. */
  key: string;
  source: Source;
  time: number;
  /** `time` is only when it arrived. */
  untimed?: true;
  context?: Partial<Context>;
}

/** `input` excludes cached tokens, and `output` includes reasoning. Leave out what the vendor does not export. */
export interface Usage {
  input?: number;
  output?: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** The part of `cacheWrite` that is kept for an hour, which costs more. */
  cacheWrite1h?: number;
}

interface Observed {
  /** The thing's own key, from which its id is made. It must not depend on arrival or on its parent. */
  key: string;
  rank: number;
  /** The fact that says so. The span lists its record, and the turn takes its context. */
  from?: Origin;
  /** Without one, the earliest time of its facts and children. */
  start?: number;
  end?: number;
  /** Without one, `unknown` if it has an end, else `open`. A call that is open when its agent ends is `unknown`. */
  outcome?: Outcome;
  nativeId?: string;
  nativeSpanId?: string;
  result?: TextRef;
  error?: TextRef;
}

interface Billable {
  /** As the vendor shows it. */
  model?: string;
  /** The model's name in the price catalogue, if it differs. */
  pricedAs?: string;
  usage?: Usage;
  /** The vendor's own figure. Without one, the catalogue gives an estimate. */
  costUsd?: number;
}

/** What turns and agents share; so do their keys. Usage set here counts only if none of the run's model calls has any. */
interface ObservedRun extends Observed, Billable {
  prompt?: TextRef;
  transcriptPath?: string;
  /** Log lines of these scopes are this run's. Runs that share a scope divide it by their start times. */
  logScopes?: string[];
}

/** A turn, and with it the main agent. */
export interface TurnObservation extends ObservedRun, Partial<Context> {
  kind: 'turn';
  /** The vendor's id for the root session. A turn without one is dropped, with all that is in it. */
  session?: string;
  /** The name to show, if it is not the adapter's id. */
  vendor?: string;
  /** The main agent's name, if it is not the vendor. */
  name?: string;
  version?: string;
  number?: number;
  traceIds?: string[];
  origin?: 'user' | 'agent';
  /** The key of the subagent whose end started it. */
  wokenBy?: string;
  /** A slash command, or the like: it is a turn only if something happens in it. */
  onlyIfActive?: boolean;
  attribution?: Attribution;
  gaps?: Gap[];
}

/** One run of a subagent, or side calls of one purpose. A resumed run has a key of its own. */
export interface AgentObservation extends ObservedRun {
  kind: 'agent';
  role?: 'subagent' | 'system';
  /** The subagent's type. */
  name?: string;
  /** The key of the tool call that launched a subagent. */
  launcher?: string;
  /** The key of the run above it, used when the launcher is unknown. A subagent then gets a placeholder call. */
  parent?: string;
  /** The key of its turn, used when neither leads to one. With none of the three, it is dropped. */
  turn?: string;
  attribution?: Attribution;
  /** How the link to its launcher is known, as a sentence. Needed unless `attribution` is `native`. */
  evidence?: string;
  description?: TextRef;
  reportedTokens?: number;
  reportedToolUses?: number;
  resumed?: boolean;
  background?: boolean;
}

interface ObservedCall extends Observed {
  /** The key of the turn or agent that made the call. Without one that exists, the call is dropped. */
  owner?: string;
  /** Without one: `native` if a span or log reports the call, else `hooks`. */
  attribution?: Attribution;
}

/** A model call, its retries included. It counts as a call only if it has usage. */
export interface LlmObservation extends ObservedCall, Billable {
  kind: 'llm';
  /** Without one: 1 if the outcome is `error`, else 0. */
  failedAttempts?: number;
  responseId?: string;
}

export interface ToolObservation extends ObservedCall {
  kind: 'tool';
  name?: string;
  input?: TextRef;
  /** For a launching call, the short title of the task. */
  description?: TextRef;
  editedFile?: TextRef;
}

export type Observation = TurnObservation | AgentObservation | LlmObservation | ToolObservation;
