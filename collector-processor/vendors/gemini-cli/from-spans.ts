import type { Json } from '../../../schema/json';
import type { TelemetryRecord } from '../../record/record';
import { digest, type KeepText } from '../../record/text';
import { asObject, asString, parseEmbedded } from '../../record/values';
import {
  agentOf,
  isCancellation,
  keepApiError,
  objectsIn,
  outcomeOf,
  readInput,
  readOutput,
  responseIn,
  textIn,
  usageOf,
} from './formats';
import type { Note } from './notes';

const ERROR = 2;

/** Undefined for a span that is not known. */
export function notesOfSpan(record: TelemetryRecord, keep: KeepText): Note[] | undefined {
  const { attributes, time: start, end, spanId: span = '', parentSpanId: parentSpan, traceId: trace, status } = record;
  switch (record.name) {
    case 'user_prompt':
      return [{ is: 'start', start, tentative: true, nativeSpanId: span, trace }];
    case 'schedule_tool_calls':
      return parentSpan ? [{ is: 'batch', span, parentSpan }] : [];
    case 'llm_call':
      return requestNotes(record, keep);
    case 'tool_call':
      return [toolNote(record, keep)];
    case 'agent_call': {
      const input = asObject(parseEmbedded(attributes['gen_ai.input.messages'])) ?? {};
      const output = asObject(parseEmbedded(attributes['gen_ai.output.messages'])) ?? {};
      const id = asString(asObject(output.data)?.agentId);
      const outcome = status?.code !== ERROR ? undefined : isCancellation(status.message) ? 'interrupted' : 'error';
      return [
        {
          is: 'agent',
          id,
          span,
          parentSpan,
          type: asString(input.agent_name),
          task: keep(input.prompt),
          start,
          end,
          outcome,
        },
      ];
    }
    default:
      // The HTTP client is instrumented too.
      return record.name === 'system_prompt' || /^[A-Z]+$/.test(record.name) ? [] : undefined;
  }
}

function requestNotes(span: TelemetryRecord, keep: KeepText): Note[] {
  const { attributes, resource, time: start, end = start, status } = span;
  const promptId = asString(attributes['gen_ai.prompt.name']);
  const request = {
    agent: agentOf(promptId),
    // Only a log gives a side call's purpose. Unlike an agent's call, it is offered no tools.
    side:
      attributes['gen_ai.tool.definitions'] === '[]'
        ? promptId?.startsWith('compress')
          ? 'compaction'
          : 'utility'
        : undefined,
    model: asString(attributes['gen_ai.request.model']),
    start,
    end,
    trace: span.traceId,
    parentSpan: span.parentSpanId,
    process: digest(JSON.stringify([resource['process.pid'], resource['process.command_args']])),
  };
  if (status?.code === ERROR)
    return isCancellation(status.message)
      ? []
      : [{ is: 'failure', ...request, error: keepApiError(status.message, keep) }];

  const parts = objectsIn(parseEmbedded(attributes['gen_ai.output.messages'])).flatMap((message) =>
    objectsIn(message.parts),
  );
  return [
    {
      is: 'completion',
      ...request,
      ...usageOf({ input: attributes['gen_ai.usage.input_tokens'], output: attributes['gen_ai.usage.output_tokens'] }),
      final: parts.length > 0 && !parts.some((part) => part.functionCall) ? true : undefined,
      result: keep(textIn(parts)),
      nativeSpanId: span.spanId,
    },
  ];
}

/** Gemini CLI cuts an attribute at 10,000 characters, which leaves the JSON of a large call unfinished. */
function stringInCutJson(json: Json | undefined, opening: string): string | undefined {
  const text = asString(json) ?? '';
  const at = text.indexOf(opening);
  const literal =
    at < 0 ? undefined : /^(?:[^"\\]|\\["\\/bfnrt]|\\u[\da-f]{4})*/.exec(text.slice(at + opening.length))?.[0];
  return literal && asString(parseEmbedded(`"${literal}"`));
}

function toolNote(
  { attributes, time: start, end, spanId, parentSpanId, traceId }: TelemetryRecord,
  keep: KeepText,
): Note {
  const name = asString(attributes['gen_ai.tool.name']);
  const [sent, returned] = [attributes['gen_ai.input.messages'], attributes['gen_ai.output.messages']];
  const response = asObject(asObject(parseEmbedded(returned))?.response);
  const whole = responseIn(response?.responseParts);
  return {
    ...readInput(name, asObject(parseEmbedded(sent))?.args, keep),
    ...readOutput(name, whole ?? stringInCutJson(returned, '"response":{"output":"'), keep),
    is: 'tool',
    by: 'span',
    id: asString(attributes['gen_ai.tool.call_id']),
    name,
    start,
    end,
    outcome: outcomeOf(name, stringInCutJson(returned, '{"status":"'), whole),
    child: asString(asObject(response?.data)?.agentId),
    nativeSpanId: spanId,
    parentSpan: parentSpanId,
    trace: traceId,
  };
}
