import { join } from 'node:path';
import type { JsonObject } from '../../../schema/json';
import { asObject, asString } from '../../record/values';
import { emptyPlan, setEach, type Machine, type Plan, type Setup, type Target } from '../setup';
import { destinationsIn, mayExport, type Destination } from '../setup-export';
import { addHooks, posixWord, quietCommandLine } from '../setup-hooks';

const EVENTS = [
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'SubagentStart',
  'SubagentStop',
  'Stop',
  'StopFailure',
  'Interrupt',
  'SessionEnd',
];
const SIGNALS = ['LOGS', 'TRACES', 'METRICS'];
const CONTENT_SWITCHES = ['USER_PROMPTS', 'ASSISTANT_RESPONSES', 'TOOL_DETAILS', 'TOOL_CONTENT'];
/** We never turn these on, but the user's shell may have. */
const OTHER_CONTENT_SWITCHES = ['RAW_API_BODIES', 'SYSTEM_PROMPTS'];

const folder = ({ home, env }: Machine): string => asString(env.CLAUDE_CONFIG_DIR) ?? join(home, '.claude');

export const claudeCodeSetup: Setup = { id: 'claude-code', label: 'Claude Code', program: 'claude', folder, plan };

function plan(target: Target): Plan {
  const plan = emptyPlan();
  const userFile = join(folder(target), 'settings.json');
  const userEnv = asObject(target.read(userFile).env) ?? {};
  const found = [...destinations(userEnv, userFile), ...destinations(target.env, 'the environment')];
  const env = mayExport(target, found, plan) ? exportVariables(target, { ...target.env, ...userEnv }) : undefined;
  const hooks = addHooks(EVENTS, () => ({ hooks: [{ type: 'command', ...handler(target), async: true }] }));
  const path = target.project ? join(target.project, '.claude', 'settings.local.json') : userFile;
  plan.files.push({ path, changes: [...(env && !target.project ? setEach(['env'], env) : []), ...hooks] });

  if (env && target.project) {
    const extra = join(target.privateFolder, 'claude-code.json');
    plan.files.push({ path: extra, text: `${JSON.stringify({ env }, null, 2)}\n` });
    plan.steps.push(
      `A project's settings cannot turn on Claude Code's export, which has the tokens and cost. In this project, start it with: claude --settings ${posixWord(extra)}`,
    );
  }
  for (const file of new Set([userFile, path])) {
    if (target.read(file).disableAllHooks === true)
      plan.problems.push(`No hook runs: remove disableAllHooks from ${file}.`);
  }
  return plan;
}

/** On Windows the shell is Git Bash or PowerShell, which quote differently. With `args` there is no shell. */
function handler(target: Target): JsonObject {
  const [command, ...args] = target.command;
  return target.platform === 'win32' ? { command, args } : { command: quietCommandLine(target) };
}

function destinations(env: Record<string, unknown>, place: string): Destination[] {
  const names = [
    'OTEL_EXPORTER_OTLP_ENDPOINT',
    ...SIGNALS.map((signal) => `OTEL_EXPORTER_OTLP_${signal}_ENDPOINT`),
    'BETA_TRACING_ENDPOINT',
  ];
  const endpoints = destinationsIn(env, names, place);
  // With no endpoint, `otlp` means a collector at the default address. Metrics to Prometheus or the console are not in our way.
  const exporters = destinationsIn(
    env,
    SIGNALS.map((signal) => `OTEL_${signal}_EXPORTER`),
    place,
  ).filter(({ source, value }) =>
    value.includes('otlp') ? endpoints.length === 0 : value !== 'none' && !source.includes('METRICS'),
  );
  return [...endpoints, ...exporters];
}

function exportVariables(target: Target, existing: Record<string, unknown>): JsonObject {
  // Claude Code does not percent-decode its headers.
  const headers = target.token && `Authorization=Bearer ${target.token}`;
  const switches = target.sendsContent ? CONTENT_SWITCHES : [...CONTENT_SWITCHES, ...OTHER_CONTENT_SWITCHES];
  const variables: JsonObject = {
    CLAUDE_CODE_ENABLE_TELEMETRY: '1',
    CLAUDE_CODE_ENHANCED_TELEMETRY_BETA: '1',
    CLAUDE_CODE_PROPAGATE_TRACEPARENT: '1',
    OTEL_LOGS_EXPORTER: 'otlp',
    OTEL_TRACES_EXPORTER: 'otlp',
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_EXPORTER_OTLP_ENDPOINT: target.endpoint,
    // Another backend's key must not be sent to us.
    OTEL_EXPORTER_OTLP_HEADERS: headers ?? blankIfReplaced(target, existing.OTEL_EXPORTER_OTLP_HEADERS),
    OTEL_RESOURCE_ATTRIBUTES: withAttributes(asString(existing.OTEL_RESOURCE_ATTRIBUTES), target.attributes),
    BETA_TRACING_ENDPOINT: existing.BETA_TRACING_ENDPOINT ? '' : undefined,
    ...Object.fromEntries(switches.map((name) => [`OTEL_LOG_${name}`, target.sendsContent ? '1' : '0'])),
  };
  // A signal's own settings win over the common ones.
  for (const signal of SIGNALS) {
    const own = {
      ENDPOINT: `${target.endpoint}/v1/${signal.toLowerCase()}`,
      PROTOCOL: 'http/json',
      HEADERS: headers ?? '',
    };
    for (const [setting, value] of Object.entries(own)) {
      const name = `OTEL_EXPORTER_OTLP_${signal}_${setting}`;
      if (existing[name]) variables[name] = value;
    }
  }
  return variables;
}

const blankIfReplaced = (target: Target, value: unknown): string | undefined =>
  target.replaceExport && value ? '' : undefined;

/** The user's own attributes stay, and ours replace those of the same name. */
function withAttributes(existing: string | undefined, ours: Record<string, string>): string | undefined {
  const kept = (existing ?? '').split(',').filter((pair) => !Object.hasOwn(ours, pair.split('=')[0]!.trim()));
  const added = Object.entries(ours).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  return [...kept, ...added].filter(Boolean).join(',') || undefined;
}
