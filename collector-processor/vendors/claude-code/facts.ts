import type { Outcome } from '../../../schema/turn';
import type { TextRef } from '../../record/text';
import type { Fact } from '../adapter';
import type { Usage } from '../observation';

/** Where a record stands. Each source gives some of these. */
export interface Position {
  /** The latest prompt. A background subagent's records drift into later turns by it. */
  promptId?: string;
  /** The enclosing span: the turn's root, or in a subagent the execution of the call that launched it. */
  under?: string;
  agent?: string;
  /** Known from spans and logs only, where its absence means the main agent. */
  parentAgent?: string;
  /** Its row in the transcript. */
  row?: string;
  /** Its number among the logs of its process. */
  sequence?: number;
}

/** A prompt, or the root span that covers its turn. */
export interface PromptData extends Position {
  type: 'prompt';
  text?: TextRef;
  trace?: string;
  version?: string;
  user?: string;
  branch?: string;
  number?: number;
  transcriptPath?: string;
  command?: true;
  /** The prompt is the notice that this subagent has ended. */
  notifies?: { agent: string; tool?: string };
  end?: number;
  failed?: true;
}

export interface LlmData extends Position {
  type: 'llm';
  request?: string;
  /** The vendor's `query_source`, with dots for colons. */
  purpose?: string;
  agentType?: string;
  /** The skill that a subagent runs. With tool details off, nothing else names it. */
  skill?: TextRef;
  model?: string;
  start?: number;
  end?: number;
  outcome?: Outcome;
  usage?: Usage;
  cost?: number;
  failedAttempts?: number;
  /** The model asked for no tool. */
  final?: boolean;
  text?: TextRef;
  error?: TextRef;
  span?: string;
  trace?: string;
  response?: string;
  version?: string;
}

export interface ToolData extends Position {
  type: 'tool';
  id: string;
  /** Which record of the call this is. */
  step: 'pre' | 'post' | 'decision' | 'result' | 'span' | 'wait' | 'execution';
  name?: string;
  /** The model call that asked for it. */
  request?: string;
  agentType?: string;
  start?: number;
  end?: number;
  outcome?: Outcome;
  input?: TextRef;
  /** Only some of the arguments. */
  inputIsPartial?: true;
  result?: TextRef;
  error?: TextRef;
  editedFile?: TextRef;
  span?: string;
  /** What a launching call asks for. */
  task?: { type?: string; description?: TextRef; prompt?: TextRef };
  /** What a launching call reports back. */
  launched?: { agent: string; background?: true; tokens?: number; toolUses?: number };
}

/** All the calls of one model response, once they have ended: denied ones too, which fire no other hook. */
export interface BatchData extends Position {
  type: 'batch';
  calls: { id: string; result?: TextRef }[];
}

export interface SubagentData extends Position {
  type: 'subagent';
  agent: string;
  step: 'start' | 'stop' | 'completed';
  /** The call that first launched it. */
  launcher?: string;
  prompt?: TextRef;
  agentType?: string;
  start?: number;
  outcome?: Outcome;
  text?: TextRef;
  error?: TextRef;
  transcriptPath?: string;
  background?: true;
  tokens?: number;
  toolUses?: number;
}

export interface TurnEndData extends Position {
  type: 'turnEnd';
  outcome: Outcome;
  text?: TextRef;
  error?: TextRef;
}

export interface SessionEndData extends Position {
  type: 'sessionEnd';
}

/** A log that says nothing of the tree. Its number shows that it is not missing. */
export interface LineData extends Position {
  type: 'line';
}

/** A point of the cost metric: what was spent from `start` up to its time. */
export interface CostData extends Position {
  type: 'cost';
  start: number;
  usd: number;
}

export type Data =
  LineData | CostData | PromptData | LlmData | ToolData | BatchData | SubagentData | TurnEndData | SessionEndData;

export type FactsByType = { [Type in Data['type']]: Fact<Extract<Data, { type: Type }>>[] };

const RANKS = { span: 5, log: 4, hook: 3, history: 2, metric: 0, feedback: 0 };

/** Spans time things best. A hook with no time header has only its arrival. */
export function rankOf({ source, untimed }: Fact): number {
  return untimed ? 1 : RANKS[source];
}

export function isNative({ source }: Fact): boolean {
  return source === 'span' || source === 'log';
}

export function isImported({ source }: Fact): boolean {
  return source === 'history';
}

/** Below every source: what follows from other facts. */
export const DEDUCED = 0;
/** Above every source. */
export const DECISIVE = 9;
