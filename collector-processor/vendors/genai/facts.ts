import type { Json, JsonObject } from '../../../schema/json';
import type { Attribution, Context, Outcome, Role } from '../../../schema/turn';
import type { TelemetryRecord } from '../../record/record';
import type { KeepText, TextRef } from '../../record/text';
import { asCount, asObject, asString, parseEmbedded } from '../../record/values';
import type { Extraction } from '../adapter';
import type { Usage } from '../observation';
import { withForwardedFields } from './forwarded';
import { lastMessage } from './messages';
import { costOf, firstOf, usageOf } from './usage';

/** A `workflow` is a run only at the top of a trace. A `tagged` span says whose it is, but not what it is. */
export type Kind = 'agent' | 'workflow' | 'tagged' | 'llm' | 'embedding' | 'tool';

/** A span without `kind` is only a link between others. A log line has only `loggedIn`, and perhaps texts. */
export interface GenAiFact {
  span?: string;
  parent?: string;
  loggedIn?: string;
  kind?: Kind;
  end?: number;
  outcome?: Outcome;
  vendor?: string;
  version?: string;
  conversation?: string;
  /** The resource's `session.id`, which may cover several conversations. */
  process?: string;
  role?: Role;
  agent?: string;
  attribution?: Attribution;
  /** It carries `agent.turn.id`: its tree was assembled before, and its figures are its own. */
  assembled?: true;
  placeholder?: boolean;
  context?: Partial<Context>;
  tool?: string;
  nativeId?: string;
  model?: string;
  usage?: Usage;
  costUsd?: number;
  failedAttempts?: number;
  reportedTokens?: number;
  reportedToolUses?: number;
  input?: TextRef;
  result?: TextRef;
  error?: TextRef;
  description?: TextRef;
  editedFile?: TextRef;
}

/** By GenAI operation and by OpenInference kind. Null is a known step that is no row of the tree. */
const KINDS = new Map<string, Kind | null>([
  ['invoke_agent', 'agent'],
  ['invoke_workflow', 'workflow'],
  ['chat', 'llm'],
  ['generate_content', 'llm'],
  ['text_completion', 'llm'],
  ['embeddings', 'embedding'],
  ['execute_tool', 'tool'],
  ['AGENT', 'agent'],
  ['CHAIN', 'workflow'],
  ['LLM', 'llm'],
  ['EMBEDDING', 'embedding'],
  ['TOOL', 'tool'],
  ...['create_agent', 'retrieval', 'plan', 'execute_hook'].map((name) => [name, null] as const),
  ...['RETRIEVER', 'RERANKER', 'GUARDRAIL', 'EVALUATOR', 'PROMPT', 'UNKNOWN'].map((name) => [name, null] as const),
]);
const ROLES: readonly Role[] = ['main', 'subagent', 'system'];
const ATTRIBUTIONS: readonly Attribution[] = ['native', 'hooks', 'inferred'];
const MODELS = ['gen_ai.response.model', 'gen_ai.request.model', 'llm.model_name', 'embedding.model_name'];
const EDITING_TOOL = /edit|write|create_?file|replace|patch/i;
const STATUS_ERROR = 2;

const oneOf = <Value>(values: readonly Value[], value: unknown): Value | undefined => values.find((v) => v === value);

function operationOf({ attributes }: TelemetryRecord): string | undefined {
  const stated = [
    asString(attributes['gen_ai.operation.name']),
    asString(attributes['openinference.span.kind'])?.toUpperCase(),
  ];
  return stated.find((name) => name && KINDS.has(name)) ?? stated.find(Boolean);
}

/** For a span that names no operation which we know. */
function guessKind({ attributes, name }: TelemetryRecord): Kind | undefined {
  if (attributes['gen_ai.tool.name']) return 'tool';
  const isAgents = attributes['agent.role'] ?? attributes['gen_ai.agent.name'];
  const byName = isAgents ? KINDS.get(name.split(' ', 1)[0]!) : undefined;
  if (byName) return byName;
  if (firstOf(attributes, MODELS, asString) && usageOf(attributes)) return 'llm';
  return oneOf(ROLES, attributes['agent.role']) && 'tagged';
}

/** A span is named `{operation} {subject}`. */
function subjectOf(name: string, operation = ''): string | undefined {
  const [first = ''] = name.split(' ', 1);
  return asString(first === operation || KINDS.has(first) ? name.slice(first.length + 1) : name);
}

function failureOf({ attributes, status, events }: TelemetryRecord): { outcome: Outcome; message?: string } {
  const type = attributes['error.type'];
  if (status?.code !== STATUS_ERROR && type === undefined) return { outcome: 'ok' };
  const thrown = events?.findLast((event) => event.name === 'exception')?.attributes['exception.message'];
  const wasCancelled = /^(\w+\.)*(AbortError|(Task|Operation)?Cancell?ed\w*)$/i.test(asString(type) ?? '');
  return {
    outcome: wasCancelled ? 'cancelled' : 'error',
    message: asString(status?.message) ?? asString(thrown) ?? asString(type),
  };
}

function toolFields({ attributes, name }: TelemetryRecord, keep: KeepText, operation?: string): GenAiFact {
  const tool = firstOf(attributes, ['gen_ai.tool.name', 'tool.name'], asString) ?? subjectOf(name, operation);
  const input = attributes['gen_ai.tool.call.arguments'] ?? attributes['input.value'];
  const args = asObject(parseEmbedded(input)) ?? {};
  const edited = EDITING_TOOL.test(tool ?? '') ? firstOf(args, ['file_path', 'filePath', 'path'], asString) : undefined;
  return {
    tool,
    nativeId: firstOf(attributes, ['gen_ai.tool.call.id', 'tool.id', 'tool_call.id'], asString),
    input: keep(input),
    result: keep(attributes['gen_ai.tool.call.result'] ?? attributes['output.value']),
    description: keep(asString(args.description)),
    editedFile: keep(edited),
  };
}

/** Messages are on the span itself or, in older senders, on one of its events. */
function messageIn({ attributes, events = [] }: TelemetryRecord, role: 'user' | 'assistant'): Json | undefined {
  return lastMessage(attributes, role) ?? events.map((event) => lastMessage(event.attributes, role)).find(Boolean);
}

function modelFields(record: TelemetryRecord, keep: KeepText, isCall: boolean): GenAiFact {
  const { attributes } = record;
  // On a model call, `input.value` is the whole request and no prompt.
  const ownInput = isCall ? undefined : (attributes['copilot_chat.user_request'] ?? attributes['input.value']);
  return {
    nativeId: asString(attributes[isCall ? 'gen_ai.response.id' : 'gen_ai.agent.id']),
    model: firstOf(attributes, MODELS, asString),
    usage: usageOf(attributes),
    costUsd: costOf(attributes),
    reportedTokens: asCount(attributes['agent.subagent.total_tokens']),
    reportedToolUses: asCount(attributes['agent.subagent.total_tool_uses']),
    input: keep(ownInput ?? messageIn(record, 'user')),
    result: keep(messageIn(record, 'assistant') ?? attributes['output.value']),
  };
}

function spanFact(record: TelemetryRecord, kind: Kind, keep: KeepText, operation?: string): GenAiFact {
  const { attributes, resource } = record;
  const isRun = kind === 'agent' || kind === 'workflow';
  const { outcome, message } = failureOf(record);
  const named = firstOf(attributes, ['gen_ai.agent.name', 'agent.name', 'gen_ai.workflow.name'], asString);
  return {
    span: record.spanId,
    parent: record.parentSpanId,
    kind,
    end: record.end,
    outcome: kind === 'tool' && outcome === 'cancelled' ? 'interrupted' : outcome,
    error: keep(message),
    vendor: asString(attributes['agent.vendor']) ?? asString(resource['service.name']),
    version: asString(resource['service.version']),
    conversation: firstOf(attributes, ['gen_ai.conversation.id', 'session.id'], asString),
    process: asString(resource['session.id']),
    role: oneOf(ROLES, attributes['agent.role']),
    agent: named ?? (isRun ? subjectOf(record.name, operation) : undefined),
    attribution: oneOf(ATTRIBUTIONS, attributes['evalkit.attribution']),
    assembled: attributes['agent.turn.id'] === undefined ? undefined : true,

    ...(kind === 'tool'
      ? toolFields(record, keep, operation)
      : modelFields(record, keep, kind === 'llm' || kind === 'embedding')),
  };
}

/** Before the message attributes, the conventions sent each message as a log event of its own. */
function logFact({ name, attributes, body, spanId }: TelemetryRecord, keep: KeepText): GenAiFact {
  const message: JsonObject = asObject(body) ?? {};
  const prompt = name === 'gen_ai.user.message' ? message.content : lastMessage(attributes, 'user');
  const reply = name === 'gen_ai.choice' ? asObject(message.message)?.content : lastMessage(attributes, 'assistant');
  return { loggedIn: spanId, input: keep(prompt), result: keep(reply) };
}

/** Each trace is assembled by itself: its turns name their session, so a long conversation makes no large group. */
export function extract(record: TelemetryRecord, keep: KeepText): Extraction<GenAiFact> {
  const { traceId: key, spanId, source } = record;
  if (!key || !spanId) return { key: key ?? '' };
  if (source === 'log') return { key, fact: logFact(record, keep), log: { scope: spanId } };
  if (source !== 'span') return { key };

  const operation = operationOf(record);
  const known = KINDS.get(operation ?? '');
  const kind = known === null ? undefined : (known ?? guessKind(record));
  const fact = kind
    ? withForwardedFields(spanFact(record, kind, keep, operation), record.attributes, keep)
    : { span: spanId, parent: record.parentSpanId };
  return { key, fact, unknown: operation && known === undefined && !kind ? `operation ${operation}` : undefined };
}
