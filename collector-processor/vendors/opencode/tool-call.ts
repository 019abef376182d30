import type { JsonObject } from '../../../schema/json';
import type { Outcome } from '../../../schema/turn';
import type { KeepText } from '../../record/text';
import { asArray, asObject, asString } from '../../record/values';
import type { Task, ToolFact } from './facts';

const EDITING_TOOLS = new Set(['edit', 'multiedit', 'write', 'patch', 'apply_patch']);
const DENIED = /The user (rejected permission|has specified a rule|dismissed)/;
const INTERRUPTED = /^(Tool execution aborted|(Task c|C)ancelled|Aborted|The operation was aborted)/;

/** A tool part's `state`. Spans are put in the same shape. */
export function toolOutcome(name: unknown, { status, error, output, metadata }: JsonObject): Outcome | undefined {
  const { exit, interrupted } = asObject(metadata) ?? {};
  if (status === 'error') {
    const message = asString(error) ?? '';
    return interrupted || INTERRUPTED.test(message) ? 'interrupted' : DENIED.test(message) ? 'denied' : 'error';
  }
  if (status !== 'completed') return undefined;
  // A shell command is `completed` however it ended. A call to a tool that does not exist is run as `invalid`.
  if (exit === null && asString(output)?.includes('User aborted the command')) return 'interrupted';
  return (exit !== undefined && exit !== 0) || name === 'invalid' ? 'error' : 'ok';
}

/** The session named by the `<task>` element in which a subagent's answer comes back. */
export function reportedTask(text: unknown): string | undefined {
  return /^<task id="([^"]+)"/.exec(asString(text) ?? '')?.[1];
}

function answerIn(output = ''): string | undefined {
  const [open, close] = [output.indexOf('<task_result>'), output.lastIndexOf('</task_result>')];
  return open >= 0 && close > open ? output.slice(open + '<task_result>'.length, close).trim() : undefined;
}

function taskOf(session: string, state: JsonObject, keep: KeepText): Task {
  const [input = {}, metadata = {}] = [asObject(state.input), asObject(state.metadata)];
  // A forked session copies its original's calls, which still name the original.
  const isOwn = (metadata.parentSessionId ?? session) === session;
  const failedChild = /\(task_id: (\w+)\)/.exec(asString(state.error) ?? '')?.[1];
  return {
    child: isOwn ? (asString(metadata.sessionId) ?? failedChild) : undefined,
    type: asString(input.subagent_type),
    prompt: keep(asString(input.prompt)),
    result: metadata.background ? undefined : keep(answerIn(asString(state.output))),
    resumed: input.task_id !== undefined && input.task_id === metadata.sessionId ? true : undefined,
    background: metadata.background ? true : undefined,
  };
}

function editedFile({ input, metadata }: JsonObject): string | undefined {
  const patched = asObject(asArray(asObject(metadata)?.files)?.[0])?.filePath;
  const patch = asString(asObject(input)?.patchText) ?? '';
  return asString(asObject(input)?.filePath) ?? asString(patched) ?? /^\*\*\* \w+ File: (.+)$/m.exec(patch)?.[1];
}

export function toolFields(
  session: string,
  name: string | undefined,
  state: JsonObject,
  keep: KeepText,
): Omit<ToolFact, 'call'> {
  const input = asObject(state.input);
  return {
    is: 'tool',
    name,
    outcome: toolOutcome(name, state),
    input: input && Object.keys(input).length ? keep(input) : undefined,
    result: keep(state.output),
    error: keep(asString(state.error)),
    editedFile: EDITING_TOOLS.has(name ?? '') ? keep(editedFile(state)) : undefined,
    description: keep(asString(input?.description)),
    task: name === 'task' ? taskOf(session, state, keep) : undefined,
  };
}
