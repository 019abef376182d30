import type { ToolObservation } from '../observation';
import type { Event, Launch } from './subagents';

const TOOL_EVENTS = new Set(['tool-start', 'tool', 'echo']);

/** The tool calls among one run's events. */
export function toolCalls(events: readonly Event[], owner: string): ToolObservation[] {
  const hasToolHooks = events.some(({ data }) => data.is === 'tool');
  // A duration is taken back from the event's time, which may only be when it arrived.
  const [first] = events;
  const earliest = first?.untimed || first?.data.is === 'prompt' ? first.time : 0;
  return events
    .filter(({ data }) => TOOL_EVENTS.has(data.is) && !(hasToolHooks && data.is === 'echo'))
    .map((from): ToolObservation => {
      const {
        is,
        conversation,
        id,
        name,
        input,
        result,
        error,
        description,
        editedFile,
        outcome,
        duration = 0,
      } = from.data;
      const timing =
        is === 'tool-start'
          ? { start: from.time }
          : { start: Math.max(from.time - duration, earliest), end: from.time, outcome };
      const nativeId = id?.startsWith('#') ? undefined : id;
      const fields = { name, input, result, error, description, editedFile, nativeId, ...timing };
      return { kind: 'tool', key: `${conversation} ${id}`, rank: is === 'tool-start' ? 3 : 2, from, owner, ...fields };
    });
}

/** The launching call gets no hook of its own in some versions, but the subagent's events carry its id. */
export function launchingCall({ key, id, start, started, stopped }: Launch, owner: string): ToolObservation[] {
  const { input, result, description, outcome } = stopped?.data ?? {};
  const call = { kind: 'tool', key, rank: 1, owner, nativeId: id, name: 'Task', start } as const;
  return [
    { ...call, from: started, input: started?.data.input },
    { ...call, from: stopped, input, result, description, outcome, end: stopped?.time },
  ];
}
