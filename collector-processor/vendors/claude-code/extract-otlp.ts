import type { JsonObject } from '../../../schema/json';
import type { Outcome } from '../../../schema/turn';
import { nanosToMillis, type TelemetryRecord } from '../../record/record';
import type { KeepText } from '../../record/text';
import { asBoolean, asCount, asNumber, asObject, asString, parseEmbedded } from '../../record/values';
import type { Extraction } from '../adapter';
import type { Usage } from '../observation';
import { delegates, editedFile, exported, hasReadableInput, notification, readInput } from './content';
import type { Data, LlmData, PromptData, ToolData } from './facts';

type Read = (attributes: JsonObject, record: TelemetryRecord, keep: KeepText) => Data | undefined;

const HOUSEKEEPING = new Set([
  ...['hook_execution_start', 'hook_execution_complete', 'hook_registered', 'plugin_loaded'],
  ...['managed_settings_resolved', 'retention_sweep', 'system_prompt', 'tool', 'api_request_body', 'api_response_body'],
]);
const LINES_ONLY = new Set([
  ...['api_retries_exhausted', 'api_refusal', 'compaction', 'skill_activated', 'mcp_server_connection'],
  ...['permission_mode_changed', 'auth', 'internal_error', 'at_mention', 'plugin_installed', 'feedback_survey'],
]);
const ERROR_EVENTS = new Set(['api_error', 'api_retries_exhausted', 'internal_error']);

function usageOf(a: JsonObject): Usage | undefined {
  const [input, output] = [asCount(a.input_tokens), asCount(a.output_tokens)];
  if (input === undefined && output === undefined) return undefined;
  const cacheWrite = asCount(a.cache_creation_tokens);
  const cacheWrite1h = asCount(a.cache_creation_1h_tokens) ?? (a.cache_ttl === '1h' ? cacheWrite : undefined);
  return {
    input,
    output,
    cacheRead: asCount(a.cache_read_tokens),
    cacheWrite,
    cacheWrite1h: cacheWrite1h || undefined,
  };
}

/** Logs are stamped when the thing ends. */
function startOf(a: JsonObject, record: TelemetryRecord): number {
  return record.time - (asNumber(a.duration_ms) ?? 0);
}

function prompt(text: string | undefined, a: JsonObject, record: TelemetryRecord, keep: KeepText): PromptData {
  return {
    type: 'prompt',
    under: record.spanId,
    trace: record.traceId,
    text: keep(text),
    notifies: notification(text),
    version: asString(record.resource['service.version']),
    user: asString(a['user.email'] ?? a['user.account_uuid']) ?? asString(a['user.id'])?.slice(0, 12),
  };
}

function llm(a: JsonObject, record: TelemetryRecord, outcome: Outcome, keep: KeepText): LlmData {
  const isSpan = record.source === 'span';
  const attempts = asCount(a.attempt);
  return {
    type: 'llm',
    request: asString(a.request_id),
    purpose: asString(a.query_source ?? a.query_source_safe)?.replaceAll(':', '.'),
    agentType: asString(a['agent.name']),
    skill: a.agent_id ? keep(asString(a['skill.name'])) : undefined,
    model: asString(a.model),
    start: isSpan ? record.time : startOf(a, record),
    end: record.end ?? record.time,
    outcome,
    usage: usageOf(a),
    cost: asNumber(a.cost_usd),
    failedAttempts: attempts && attempts - Number(outcome !== 'error'),
    error: outcome === 'error' ? keep(asString(a.error)) : undefined,
    trace: record.traceId,
    version: asString(record.resource['service.version']),
  };
}

function tool(a: JsonObject, record: TelemetryRecord, step: ToolData['step']): ToolData {
  // Old versions give no call id. Then the records of one call can be joined only by their spans.
  const id = asString(a.tool_use_id) ?? (step === 'span' ? record.spanId : record.parentSpanId) ?? record.id;
  return { type: 'tool', id, step, name: asString(a.tool_name), request: asString(a.request_id) };
}

function outcomeOf(a: JsonObject): Outcome {
  return asBoolean(a.success) === false ? 'error' : 'ok';
}

const SPANS = new Map<string, Read>(
  Object.entries({
    interaction(a, record, keep) {
      const text = exported(a.user_prompt);
      // With content off, nothing on the span tells a slash command from a prompt.
      const command = text === undefined || text.startsWith('/') || undefined;
      return {
        ...prompt(text, a, record, keep),
        command,
        end: record.end,
        failed: record.status?.code === 2 || undefined,
      };
    },
    llm_request(a, record, keep) {
      const data = llm(a, record, a.error_class === 'aborted' ? 'cancelled' : outcomeOf(a), keep);
      data.span = record.spanId;
      data.response = asString(a['gen_ai.response.id']);
      data.final = a.stop_reason === undefined ? undefined : a.stop_reason !== 'tool_use';
      return data;
    },
    tool(a, record, keep) {
      const data = tool(a, record, 'span');
      const output = record.events?.find((event) => event.name === 'tool.output')?.attributes;
      const input = a.full_command ? { command: a.full_command } : a.file_path ? { file_path: a.file_path } : undefined;
      data.span = record.spanId;
      data.start = record.time;
      data.end = record.end;
      data.input = keep(input);
      data.inputIsPartial = input && true;
      data.result = keep(output?.output ?? output?.content ?? output?.diff);
      data.editedFile = editedFile(data.name, a.file_path, keep);
      data.task = delegates(data.name) ? { type: asString(a.subagent_type) } : undefined;
      return data;
    },
    'tool.blocked_on_user'(a, record) {
      const data = tool(a, record, 'wait');
      data.start = record.time;
      data.outcome = a.decision === 'reject' ? 'denied' : undefined;
      return data;
    },
    'tool.execution'(a, record, keep) {
      const data = tool(a, record, 'execution');
      data.span = record.spanId;
      data.start = record.time;
      data.end = record.end;
      data.outcome = outcomeOf(a);
      data.error = keep(asString(a.error));
      return data;
    },
    hook: () => undefined,
  } satisfies Record<string, Read>),
);

const LOGS = new Map<string, Read>(
  Object.entries({
    user_prompt(a, record, keep) {
      const command = asString(a.command_name);
      const data = prompt(exported(a.prompt) ?? (command && `/${command}`), a, record, keep);
      data.command = command ? true : undefined;
      data.row = asString(a['message.uuid']);
      return data;
    },
    api_request: (a, record, keep) => llm(a, record, a.request_status === 'cancelled' ? 'cancelled' : 'ok', keep),
    api_error: (a, record, keep) =>
      llm(a, record, /request was aborted/i.test(asString(a.error) ?? '') ? 'cancelled' : 'error', keep),
    assistant_response(a, _record, keep) {
      const [request, text] = [asString(a.request_id), keep(exported(a.response))];
      return request && text
        ? { type: 'llm', request, text, purpose: asString(a.query_source)?.replaceAll(':', '.') }
        : undefined;
    },
    tool_decision(a, record, keep) {
      const denied = a.decision === 'reject';
      // With no call id it would count a second time beside its result.
      if (!a.tool_use_id && !denied) return undefined;
      const data = tool(a, record, 'decision');
      data.start = record.time;
      data.outcome = denied ? 'denied' : undefined;
      data.end = denied ? record.time : undefined;
      data.input = denied ? keep(a.tool_parameters) : undefined;
      data.inputIsPartial = data.input && true;
      if (delegates(data.name))
        data.task = { type: asString(asObject(parseEmbedded(a.tool_parameters))?.subagent_type) };
      return data;
    },
    tool_result(a, record, keep) {
      const data = tool(a, record, 'result');
      data.start = startOf(a, record);
      data.end = record.time;
      data.outcome = outcomeOf(a);
      data.input = keep(a.tool_input);
      data.error = keep(asString(a.error));
      return hasReadableInput(data.name)
        ? Object.assign(data, readInput(data.name, asObject(parseEmbedded(a.tool_input)), keep))
        : data;
    },
    subagent_completed(a, record) {
      const agent = asString(a.agent_id);
      if (!agent) return undefined;
      return {
        type: 'subagent',
        step: 'completed',
        agent,
        agentType: asString(a.agent_type),
        start: startOf(a, record),
        outcome: 'ok',
        background: asBoolean(a.is_async) || undefined,
        tokens: asCount(a.total_tokens),
        toolUses: asCount(a.total_tool_uses),
      };
    },
  } satisfies Record<string, Read>),
);

function positioned(data: Data | undefined, record: TelemetryRecord): Data | undefined {
  if (!data) return undefined;
  const a = record.attributes;
  // These records sit inside the tool's own span, which says nothing of the agent.
  const insideTool = data.type === 'tool' && data.step !== 'span' && data.step !== 'result';
  if (!insideTool) data.under ??= record.source === 'span' ? record.parentSpanId : record.spanId;
  data.promptId = asString(a['prompt.id']);
  data.agent = asString(a.agent_id);
  data.parentAgent = asString(a.parent_agent_id);
  return data;
}

function cost({ name, body }: TelemetryRecord): Data | undefined {
  const [usd, startNs] = [asNumber(asObject(body)?.value), asString(asObject(body)?.startNs)];
  return name === 'claude_code.cost.usage' && usd && startNs
    ? { type: 'cost', start: nanosToMillis(startNs), usd }
    : undefined;
}

function numbered(data: Data | undefined, record: TelemetryRecord): Data | undefined {
  const sequence = asCount(record.attributes['event.sequence']);
  return sequence === undefined ? data : Object.assign(data ?? { type: 'line' as const }, { sequence });
}

export function extractOtlp(record: TelemetryRecord, keep: KeepText): Extraction<Data> {
  const a = record.attributes;
  const session = asString(a['session.id'] ?? record.resource['session.id']);
  const key = session ?? '';
  if (record.source === 'metric') return { key, fact: session ? cost(record) : undefined };

  const name = (asString(a['event.name']) ?? record.name).replace('claude_code.', '');
  if (!session) return { key, unknown: `${name} with no session` };
  const read = (record.source === 'span' ? SPANS : LOGS).get(name);
  const fact = positioned(read?.(a, record, keep), record);
  if (record.source === 'span') return { key, fact, unknown: read ? undefined : name };

  const noise = HOUSEKEEPING.has(name);
  const level = noise
    ? 'debug'
    : ERROR_EVENTS.has(name) || a.success === 'false'
      ? 'error'
      : a.decision === 'reject'
        ? 'warn'
        : 'info';
  const scope = asString(a.agent_id ?? a['prompt.id']) ?? '';
  return {
    key,
    fact: numbered(fact, record),
    log: { scope, noise, level },
    unknown: read || noise || LINES_ONLY.has(name) ? undefined : name,
  };
}
