// What Gemini CLI's records say, in one vocabulary. No id names a turn, so notes are placed by their time.
import type { Outcome } from '../../../schema/turn';
import type { TextRef } from '../../record/text';
import type { Completion, Failure, NotesByKind } from '../reports';

/** Stands for the main agent where a subagent's id would. */
export const MAIN = '';

export interface Owned {
  /** `MAIN` or a subagent's id. Unset if the record does not tell. */
  agent?: string;
}

export interface StartNote {
  is: 'start';
  start: number;
  /** The transcript's id for the prompt. */
  id?: string;
  prompt?: TextRef;
  /** A slash command or a root span, which may lead to nothing. */
  tentative?: true;
  nativeSpanId?: string;
  trace?: string;
  transcriptPath?: string;
  user?: string;
}

/** The main agent has stopped, or its process has. */
export interface StopNote {
  is: 'stop';
  end: number;
  outcome?: Outcome;
  result?: TextRef;
}

interface Request extends Owned {
  /** The purpose of a side call. */
  side?: string;
  trace?: string;
  parentSpan?: string;
  /** Tells the processes of a session apart. */
  process?: string;
}

export interface CompletionNote extends Completion, Request {
  is: 'completion';
  /** Its prompt and reply tokens, the two counts that every source has. */
  counts?: string;
  /** It is known to have asked for no tool. */
  final?: true;
}

export interface FailureNote extends Failure, Request {
  is: 'failure';
}

export interface ToolNote extends Owned {
  is: 'tool';
  /** Each kind of report comes once for a call. `request` is the model's reply that asked for it. */
  by: 'log' | 'history' | 'span' | 'after' | 'before' | 'request';
  id?: string;
  name?: string;
  start?: number;
  end?: number;
  /** From the start of its batch. */
  duration?: number;
  outcome?: Outcome;
  input?: TextRef;
  result?: TextRef;
  error?: TextRef;
  editedFile?: TextRef;
  nativeSpanId?: string;
  parentSpan?: string;
  trace?: string;
  /** For a launching call: the subagent's id, type and task. */
  child?: string;
  agentType?: string;
  task?: TextRef;
  /** For a launching call and for `complete_task`: what the subagent handed back. */
  answer?: TextRef;
}

export interface AgentNote {
  is: 'agent';
  id?: string;
  /** Its `agent_call` span, and the tool span above that. */
  span?: string;
  parentSpan?: string;
  type?: string;
  start?: number;
  end?: number;
  outcome?: Outcome;
  error?: TextRef;
  task?: TextRef;
  transcriptPath?: string;
}

export type Note =
  | StartNote
  | StopNote
  | CompletionNote
  | FailureNote
  | ToolNote
  | AgentNote
  | { is: 'batch'; span: string; parentSpan?: string };

export const NOTE_KINDS = ['start', 'stop', 'completion', 'failure', 'tool', 'agent', 'batch'] as const;

export type Notes = NotesByKind<Note>;
