import type { JsonObject } from '../../../schema/json';
import type { TelemetryRecord } from '../../record/record';
import type { KeepText } from '../../record/text';
import { asObject, asString } from '../../record/values';
import { objectsIn, outcomeOf, readInput, readOutput, textIn, usageOf } from './formats';
import type { Note } from './notes';

/** Undefined for an event that is not known. No hook says which agent fired it. */
export function notesOfHook({ attributes: hook, time: sent }: TelemetryRecord, keep: KeepText): Note[] | undefined {
  const time = Date.parse(asString(hook.timestamp) ?? '') || sent;
  const name = asString(hook.tool_name);
  switch (hook.hook_event_name) {
    case 'BeforeAgent':
      return [
        {
          is: 'start',
          start: time,
          prompt: keep(asString(hook.prompt)),
          transcriptPath: asString(hook.transcript_path),
        },
      ];
    case 'AfterAgent': {
      const reply = asString(hook.prompt_response);
      if (reply === '[no response text]') return [{ is: 'stop', end: time }];
      return [{ is: 'stop', end: time, outcome: 'ok', result: keep(reply) }];
    }
    case 'SessionEnd':
      return [{ is: 'stop', end: time }];
    case 'BeforeTool':
      return [{ ...readInput(name, hook.tool_input, keep), is: 'tool', by: 'before', name, start: time }];
    case 'AfterTool': {
      const response = asObject(hook.tool_response);
      const output = textIn(response?.llmContent);
      const outcome = response ? outcomeOf(name, response.error ? 'error' : 'success', output) : 'unknown';
      const texts = { ...readInput(name, hook.tool_input, keep), ...readOutput(name, output, keep) };
      return [
        {
          ...texts,
          is: 'tool',
          by: 'after',
          name,
          end: time,
          outcome,
          error: keep(asObject(response?.error)?.message),
        },
      ];
    }
    case 'AfterModel':
      return completionNotes(hook, time);
    case 'SessionStart':
    case 'BeforeModel':
    case 'BeforeToolSelection':
    case 'PreCompress':
    case 'Notification':
      return [];
    default:
      return undefined;
  }
}

/** It fires for each chunk of a reply. The last has the usage. */
function completionNotes(hook: JsonObject, end: number): Note[] {
  const response = asObject(hook.llm_response) ?? {};
  const count = (kind: string): JsonObject[string] | undefined =>
    asObject(response.usageMetadata)?.[`${kind}TokenCount`];
  const usage = usageOf({
    input: count('prompt'),
    output: count('candidates'),
    cached: count('cachedContent') ?? 0,
    thoughts: count('thoughts'),
  });
  if (!usage.usage || !objectsIn(response.candidates)[0]?.finishReason) return [];
  return [{ is: 'completion', ...usage, end, model: asString(asObject(hook.llm_request)?.model) }];
}
