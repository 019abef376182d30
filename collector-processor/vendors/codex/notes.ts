// What Codex's records say, in one vocabulary. A thread is one agent; a run is one of its turns.
import type { Outcome } from '../../../schema/turn';
import type { TextRef } from '../../record/text';
import type { Usage } from '../observation';
import type { Completion, NotesByKind } from '../reports';

/** Most logs name only their thread, and some spans only their turn. */
export interface Place {
  thread?: string;
  turn?: string;
}

/** What holds for all runs of a thread. */
export interface ThreadTraits {
  /** `hidden` is a thread that the client runs for itself, as for a title. */
  role?: 'main' | 'subagent' | 'hidden';
  /** Its settings are those of a hidden thread, though a user could choose them too. */
  looksHidden?: boolean;
  session?: string;
  parentThread?: string;
  type?: string;
  description?: TextRef;
  transcriptPath?: string;
  version?: string;
  user?: string;
  branch?: string;
}

export interface RunNote extends Place, ThreadTraits {
  is: 'run';
  /** The id may be of input that joined a running turn, so it proves no run. */
  tentative?: true;
  /** The user, or the launcher, sent a prompt. */
  prompted?: true;
  start?: number;
  end?: number;
  outcome?: Outcome;
  prompt?: TextRef;
  result?: TextRef;
  error?: TextRef;
  model?: string;
  trace?: string;
  nativeSpanId?: string;
  parentTurn?: string;
  rootTurn?: string;
  /** Codex's own sum for the run. */
  totals?: Usage;
}

export interface ToolNote extends Place {
  is: 'tool';
  call: string;
  name?: string;
  start?: number;
  end?: number;
  outcome?: Outcome;
  input?: TextRef;
  result?: TextRef;
  error?: TextRef;
  editedFile?: TextRef;
  nativeSpanId?: string;
  /** The inner span in which it was handled. */
  handledIn?: string;
  /** For a script, the tools that it names. */
  mentions?: string[];
  /** For a launching call: */
  description?: TextRef;
  task?: TextRef;
  agentType?: string;
}

/** A thread was given work. */
export interface LaunchNote {
  is: 'launch';
  /** Its thread, its turn, or both are known. */
  child?: string;
  parentThread?: string;
  /** The child's turn, if the work began one. */
  turn?: string;
  /** The launching call, or the span in which it was handled. */
  call?: string;
  handledIn?: string;
  task?: TextRef;
}

/** One request to the model, or the failure of its stream. */
export interface AttemptNote extends Place {
  is: 'attempt';
  /** The same in a log and in its copy on a span. */
  id?: string;
  start?: number;
  end: number;
  failed?: 'request' | 'stream';
  /** Codex does not retry it. */
  fatal?: true;
  error?: TextRef;
  model?: string;
}

export interface UsageNote extends Place, Completion {
  is: 'usage';
  usage: Usage;
  /** Leads through a `stream` to a `sampling`. */
  parentSpan?: string;
}

export type Note =
  | RunNote
  | ToolNote
  | LaunchNote
  | AttemptNote
  | UsageNote
  | ({ is: 'thread'; thread: string } & ThreadTraits)
  | { is: 'sampling'; span: string; turn?: string; model?: string }
  | { is: 'stream'; span: string; parentSpan?: string }
  | ({ is: 'compaction'; start?: number; end?: number } & Place)
  | { is: 'exit'; thread: string };

export const NOTE_KINDS = [
  'run',
  'tool',
  'launch',
  'attempt',
  'usage',
  'thread',
  'sampling',
  'stream',
  'compaction',
  'exit',
] as const;

export type Notes = NotesByKind<Note>;
