import type { Outcome } from '../../../schema/turn';
import type { TelemetryRecord } from '../../record/record';
import type { KeepText } from '../../record/text';
import { asBoolean, asNumber, asObject, asString, parseEmbedded } from '../../record/values';
import {
  SHELL,
  agentOf,
  isCancellation,
  keepAnswer,
  keepApiError,
  objectsIn,
  readInput,
  textIn,
  usageOf,
} from './formats';
import type { Note } from './notes';

const SIDE_CALLS = new Map([['compressor', 'compaction']]);
const AGENT_OUTCOMES = new Map<unknown, Outcome>([
  ['GOAL', 'ok'],
  ['ABORTED', 'interrupted'],
]);

/** Events that repeat others, or say nothing of the work. */
export const NOISE =
  /^(gen_ai\.client\..*|gemini_cli\.(config|startup_stats|hook_call|api_request|model_routing|file_operation|conversation_finished|plan\.approval_mode_duration|(keychain|token_storage|onboarding)\.\w+|ide_connection|ripgrep_fallback|extension_\w+))$/;
/** Events that are worth reading, and do not change the tree. */
const READABLE =
  /^gemini_cli\.(chat_compression|chat\.\w+|network_retry_attempt|flash_fallback|next_speaker_check|conseca\.\w+|rewind|malformed_json_response|tool_output_\w+|slash_command\.model|llm_loop_check|loop_detect\w+|edit_\w+|agent\.recovery_attempt|web_fetch_fallback_attempt|plan\.\w+|overage_\w+|empty_wallet_menu_shown|credit\w+|api_key_updated)$/;

/** Undefined for an event that is not known. */
export function notesOfLog(log: TelemetryRecord, keep: KeepText): Note[] | undefined {
  const { attributes, time, spanId: span, traceId: trace } = log;
  const event = asString(attributes['event.name']);
  const agent = {
    is: 'agent',
    id: asString(attributes.agent_id),
    type: asString(attributes.agent_name),
    span,
  } as const;
  switch (event) {
    case 'gemini_cli.user_prompt':
      return [
        {
          is: 'start',
          start: time,
          prompt: keep(asString(attributes.prompt)),
          trace,
          user: asString(attributes['user.email']),
        },
      ];
    case 'gemini_cli.slash_command':
      // The one built-in command that calls the model.
      return attributes.command === 'compress'
        ? [{ is: 'start', start: time, prompt: keep('/compress'), tentative: true, trace }]
        : [];
    case 'gemini_cli.conversation_finished':
    case 'gemini_cli.plan.approval_mode_duration':
      return [{ is: 'stop', end: time }];
    case 'gemini_cli.api_response':
    case 'gemini_cli.api_error':
      return requestNotes(log, keep);
    case 'gemini_cli.tool_call':
      return [toolNote(log, keep)];
    case 'gemini_cli.agent.start':
      return [{ ...agent, start: time }];
    case 'gemini_cli.agent.finish': {
      const outcome = AGENT_OUTCOMES.get(attributes.terminate_reason) ?? 'error';
      const error =
        outcome === 'error' ? keep(`It ended with ${asString(attributes.terminate_reason) ?? 'an error'}.`) : undefined;
      return [{ ...agent, start: time - (asNumber(attributes.duration_ms) ?? 0), end: time, outcome, error }];
    }
    default:
      return !event || NOISE.test(event) || READABLE.test(event) ? [] : undefined;
  }
}

function requestNotes({ attributes, time: end, traceId: trace }: TelemetryRecord, keep: KeepText): Note[] {
  const purpose = /^utility_(.+)/.exec(asString(attributes.role) ?? '')?.[1];
  const request = {
    agent: agentOf(attributes.prompt_id),
    side: purpose && (SIDE_CALLS.get(purpose) ?? purpose),
    model: asString(attributes.model),
    start: end - (asNumber(attributes.duration_ms) ?? 0),
    end,
    trace,
  };
  if (attributes['event.name'] === 'gemini_cli.api_error') {
    const error = asString(attributes.error);
    const cancelled = isCancellation(error) || isCancellation(asString(attributes['error.type']));
    return cancelled ? [] : [{ is: 'failure', ...request, error: keepApiError(error, keep) }];
  }

  const count = (kind: string): number | undefined => asNumber(attributes[`${kind}_token_count`]);
  const usage = usageOf({
    input: count('input'),
    output: count('output'),
    cached: count('cached_content'),
    thoughts: count('thoughts'),
    tool: count('tool'),
  });
  if (!usage.usage) return [];
  const chunks = objectsIn(parseEmbedded(attributes.response_text));
  const parts = chunks.flatMap((chunk) => objectsIn(asObject(objectsIn(chunk.candidates)[0]?.content)?.parts));
  const calls = request.side ? [] : parts.flatMap((part) => objectsIn(part.functionCall));
  const final = parts.length > 0 && calls.length === 0 ? true : undefined;
  return [
    {
      is: 'completion',
      ...request,
      ...usage,
      final,
      result: keep(textIn(parts)),
      responseId: asString(chunks[0]?.responseId),
    },
    ...calls.map((call): Note => {
      const name = asString(call.name);
      return { ...readInput(name, call.args, keep), is: 'tool', by: 'request', agent: request.agent, name, start: end };
    }),
  ];
}

function toolNote({ attributes, traceId: trace }: TelemetryRecord, keep: KeepText): Note {
  const name = asString(attributes.function_name);
  const args = parseEmbedded(attributes.function_args);
  const metadata = asObject(parseEmbedded(attributes.metadata)) ?? {};
  const error = asString(attributes.error);

  let outcome: Outcome = metadata.isError === true || asNumber(metadata.exitCode) ? 'error' : 'ok';
  if (attributes.decision === 'reject' || attributes.error_type === 'policy_violation') outcome = 'denied';
  else if (asBoolean(attributes.success) === false) outcome = error ? 'error' : 'interrupted';
  // With `logPrompts` off, the exit code is left out along with the arguments.
  else if (name === SHELL && attributes.function_args === undefined && outcome === 'ok') outcome = 'unknown';

  return {
    ...readInput(name, args, keep),
    is: 'tool',
    by: 'log',
    agent: agentOf(attributes.prompt_id),
    name,
    duration: asNumber(attributes.duration_ms) ?? 0,
    outcome,
    error: keep(error),
    child: asString(metadata.agentId),
    answer: keepAnswer(metadata.submittedOutput, keep),
    trace,
  };
}
