// Reads OpenCode's own spans and logs. All but one span in a hundred are internal, and give no fact.
import type { Json } from '../../../schema/json';
import type { TelemetryRecord } from '../../record/record';
import type { KeepText } from '../../record/text';
import { asArray, asCount, asObject, asString, parseEmbedded } from '../../record/values';
import { withoutCachedInput } from '../cached-input';
import type { AttemptFact, Happening, ToolFact } from './facts';
import { inSession, type Extracted } from './snapshots';
import { toolFields } from './tool-call';

const STATUS_ERROR = 2;
const SEVERITY_WARN = 13;
const TITLE_REQUEST = 'Generate a title for this conversation';
const SHOWN_LOGS = new Set(['loop', 'exiting loop', 'stream', 'evaluated', 'command']);

function userTexts(messages: Json | undefined): (string | undefined)[] {
  const users = (asArray(parseEmbedded(messages)) ?? []).map(asObject).filter((message) => message?.role === 'user');
  return users.map((message) => asString(message?.content) ?? asString(asObject(asArray(message?.content)?.[0])?.text));
}

function attemptFact(
  { attributes, resource, status, events, spanId, traceId, end }: TelemetryRecord,
  keep: KeepText,
): AttemptFact {
  const texts = userTexts(attributes['ai.prompt.messages']);
  const hasTools = asArray(attributes['ai.prompt.tools'])?.length ? true : undefined;
  const usage = withoutCachedInput({
    input: asCount(attributes['ai.usage.inputTokens']),
    output: asCount(attributes['ai.usage.outputTokens']),
    cacheRead: asCount(
      attributes['ai.usage.inputTokenDetails.cacheReadTokens'] ?? attributes['ai.usage.cachedInputTokens'],
    ),
    cacheWrite: asCount(attributes['ai.usage.inputTokenDetails.cacheWriteTokens']),
  });
  const aborted = events?.some((event) => event.attributes['exception.type'] === 'AbortError');
  const failed = !aborted && (status?.code === STATUS_ERROR || attributes['ai.response.finishReason'] === 'error');
  // Only the title call leaves its retries to the SDK.
  const isTitle = !hasTools && (texts[0]?.startsWith(TITLE_REQUEST) || !!asCount(attributes['ai.settings.maxRetries']));
  return {
    is: 'attempt',
    span: spanId,
    trace: traceId,
    parent: asString(attributes['ai.request.headers.x-opencode-parent-session-id']),
    version: asString(resource['service.version']),
    end,
    outcome: failed ? 'error' : usage || attributes['ai.response.finishReason'] ? 'ok' : 'cancelled',
    isTitle: isTitle || undefined,
    hasTools,
    isFinal: attributes['ai.response.finishReason'] === 'stop' || undefined,
    model: asString(attributes['gen_ai.request.model']),
    usage,
    responseId: asString(attributes['ai.response.id']),
    prompt: hasTools && keep(texts.at(-1)),
    result: keep(asString(attributes['ai.response.text'])),
    error: failed ? keep(status?.message) : undefined,
  };
}

function toolFact(
  { name, attributes, status, spanId, traceId, time, end }: TelemetryRecord,
  session: string,
  keep: KeepText,
): ToolFact | undefined {
  const call = asString(attributes['ai.toolCall.id'] ?? attributes['tool.call_id']);
  const failed = status?.code === STATUS_ERROR;
  const result = asObject(parseEmbedded(attributes['ai.toolCall.result']));
  const state = {
    ...result,
    // `Tool.execute` has no result, so it cannot tell that a command went well.
    status: failed ? 'error' : name === 'ai.toolCall' ? 'completed' : undefined,
    input: parseEmbedded(attributes['ai.toolCall.args']),
    output: result?.output ?? attributes['ai.toolCall.result'],
    error: status?.message,
  };
  const fields = toolFields(session, asString(attributes['ai.toolCall.name'] ?? attributes['tool.name']), state, keep);
  return call
    ? { ...fields, call, message: asString(attributes['message.id']), start: time, end, span: spanId, trace: traceId }
    : undefined;
}

export function readSpan(record: TelemetryRecord, keep: KeepText): Extracted {
  const { name, attributes, traceId = '' } = record;
  const session = asString(attributes['session.id']);
  if (!session) return { key: traceId };
  const isTool = name === 'ai.toolCall' || name === 'Tool.execute';
  if (!isTool && name !== 'ai.streamText.doStream')
    return { key: session, unknown: /\.do(Stream|Generate)$/.test(name) ? name : undefined };
  // Filed under its trace, so that the turn also finds the log lines that name no session.
  const { links = [], fact } = inSession(session, isTool ? toolFact(record, session, keep) : attemptFact(record, keep));
  return { key: traceId || session, links: [session, ...links], fact };
}

function logFact(
  message: Json | undefined,
  field: (name: string) => string | undefined,
  record: TelemetryRecord,
): Happening | undefined {
  const [agent, model, id] = [field('agent'), field('modelID'), field('messageID')];
  switch (message) {
    case 'created':
      return { is: 'session', parent: field('parentID'), agent, version: field('version') };
    case 'process': {
      // The line is logged again, with the error, when the call is given up.
      const error = field('error');
      const ending =
        error === undefined ? {} : /abort/i.test(error) ? { aborted: true as const } : { failed: true as const };
      return id ? { is: 'reply', message: id, trace: record.traceId, ...ending } : undefined;
    }
    case 'stream':
    case 'stream error':
      return agent === 'title' ? undefined : { is: message === 'stream' ? 'stream' : 'stream-error', agent, model };
    case 'exiting loop':
      return { is: 'idle' };
    default:
      return undefined;
  }
}

/** A body is `[message, details]`. The details look like JSON, but may hold a bare `undefined`. */
export function readLog(record: TelemetryRecord): Extracted {
  const [message, details] = asArray(record.body) ?? [record.body];
  const text = asString(details) ?? '';
  const field = (name: string): string | undefined => new RegExp(`"${name}": ?"([^"]+)"`).exec(text)?.[1];
  const named = field(message === 'created' ? 'id' : 'session\\.id');
  const session = named?.startsWith('ses') ? named : undefined;
  const noise = (record.severity ?? 0) < SEVERITY_WARN && !SHOWN_LOGS.has(asString(message) ?? '');
  const key = session ?? record.traceId ?? '';
  return { ...inSession(session, logFact(message, field, record)), key, log: { scope: key, noise } };
}
