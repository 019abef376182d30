// Plugin events and the database give snapshots of messages and their parts; spans and logs give what they can.
import type { Outcome } from '../../../schema/turn';
import type { TextRef } from '../../record/text';
import type { Usage } from '../observation';

export interface SessionFact {
  is: 'session';
  parent?: string;
  agent?: string;
  version?: string;
  created?: number;
}

/** A user message. */
export interface PromptFact {
  is: 'prompt';
  message: string;
  created?: number;
  agent?: string;
  /** It went through `chat.message`, which the messages that OpenCode adds in the middle of a turn do not. */
  submitted?: true;
  parts?: TextFact[];
}

/** An assistant message: one model call, with its retries. */
export interface ReplyFact {
  is: 'reply';
  message: string;
  prompt?: string;
  created?: number;
  completed?: number;
  agent?: string;
  model?: string;
  usage?: Usage;
  cost?: number;
  finish?: string;
  aborted?: true;
  failed?: true;
  error?: TextRef;
  /** Only in a log's fact. */
  trace?: string;
}

export interface TextFact {
  is: 'text';
  message: string;
  part: string;
  text?: TextRef;
  synthetic?: true;
  /** The background subagent whose end the text reports. */
  reports?: string;
}

/** A part that makes a user message a request for something other than a reply. */
export interface RequestFact {
  is: 'request';
  message: string;
  request: 'compaction' | 'auto-compaction' | 'subtask';
  /** What stands in for the prompt. */
  text?: TextRef;
}

export interface StepFact {
  is: 'step';
  message: string;
  part: string;
  usage?: Usage;
  cost?: number;
}

export interface ToolFact {
  is: 'tool';
  call: string;
  /** The `ai.toolCall` span names none. */
  message?: string;
  name?: string;
  start?: number;
  end?: number;
  outcome?: Outcome;
  input?: TextRef;
  result?: TextRef;
  error?: TextRef;
  editedFile?: TextRef;
  description?: TextRef;
  task?: Task;
  span?: string;
  trace?: string;
}

export interface Task {
  child?: string;
  type?: string;
  prompt?: TextRef;
  result?: TextRef;
  resumed?: true;
  background?: true;
}

/** One request to the model, from its span. */
export interface AttemptFact {
  is: 'attempt';
  span?: string;
  trace?: string;
  parent?: string;
  version?: string;
  end?: number;
  outcome: Outcome;
  isTitle?: true;
  hasTools?: true;
  /** The model asked for no tool. */
  isFinal?: true;
  model?: string;
  usage?: Usage;
  responseId?: string;
  prompt?: TextRef;
  result?: TextRef;
  error?: TextRef;
}

/** Something that happened in a session and names no message. */
export interface MomentFact {
  is: 'idle' | 'retry' | 'error' | 'stream' | 'stream-error';
  /** Of a retry: its number, and when it is due. */
  attempt?: number;
  due?: number;
  agent?: string;
  model?: string;
  error?: TextRef;
}

export type Happening =
  SessionFact | PromptFact | ReplyFact | TextFact | RequestFact | StepFact | ToolFact | AttemptFact | MomentFact;

export type OpenCodeFact = Happening & { session: string };
