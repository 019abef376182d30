import { join } from 'node:path';
import type { Json, JsonObject } from '../../../schema/json';
import { asObject, asString } from '../../record/values';
import { emptyPlan, setEach, type Change, type Machine, type Plan, type Setup, type Target } from '../setup';
import { headersOf, isOurs, mayExport, type Destination } from '../setup-export';
import { addHooks, quietCommandLine } from '../setup-hooks';
import { mustFinish } from './hook';

const EVENTS = [
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'SubagentStart',
  'SubagentStop',
  'Stop',
  'Interrupt',
  'PreCompact',
  'PostCompact',
  'SessionEnd',
];

const folder = ({ home, env }: Machine): string => asString(env.CODEX_HOME) ?? join(home, '.codex');

export const codexSetup: Setup = { id: 'codex', label: 'Codex', program: 'codex', folder, plan };

function plan(target: Target): Plan {
  const plan = emptyPlan();
  const configFile = join(folder(target), 'config.toml');
  const config = target.read(configFile);
  const hooksFile = join(target.project ? join(target.project, '.codex') : folder(target), 'hooks.json');
  const command = quietCommandLine(target);
  plan.files.push({
    path: hooksFile,
    changes: addHooks(EVENTS, (event) => ({ hooks: [{ type: 'command', command, async: !mustFinish(event) }] })),
  });
  plan.steps.push('Start Codex, type /hooks and approve the Turntree hooks. Codex runs none until you do.');

  if (target.project) {
    plan.warnings.push(
      "Codex ignores [otel] in a project's settings, and its hooks have no tokens. For tokens and cost, install with --scope user.",
    );
  } else {
    plan.files.push({
      path: configFile,
      changes: exportChanges(target, asObject(config.otel) ?? {}, configFile, plan),
    });
  }
  if (asObject(config.features)?.hooks === false) {
    plan.problems.push(`No hook runs: remove hooks = false from [features] in ${configFile}.`);
  }
  return plan;
}

function exportChanges(target: Target, otel: JsonObject, file: string, plan: Plan): Change[] {
  const [logs, traces] = ['exporter', 'trace_exporter'].map((key) => destination(otel[key], `otel.${key} in ${file}`));
  const found = [target.sendsContent ? logs : undefined, traces].filter((item) => item !== undefined);
  const exporter = (signal: string): Json => {
    const headers = headersOf(target);
    return {
      'otlp-http': { endpoint: `${target.endpoint}/v1/${signal}`, protocol: 'binary', ...(headers && { headers }) },
    };
  };
  const settings: JsonObject = {};
  if (mayExport(target, found, plan)) {
    settings.trace_exporter = exporter('traces');
    if (target.sendsContent)
      Object.assign(settings, { exporter: exporter('logs'), log_user_prompt: true, log_agent_responses: true });
  }
  if (!target.sendsContent) {
    if (logs && isOurs(target, logs.value)) settings.exporter = 'none';
    plan.notes.push(
      "Codex's log export stays off, because it always holds tool arguments and output. Its traces have the tree and the tokens, but no tool or API errors.",
    );
  }
  return setEach(['otel'], settings);
}

/** An exporter is `"none"`, `"statsig"`, or a table such as `{ otlp-http = { endpoint = … } }`. */
function destination(exporter: Json | undefined, source: string): Destination | undefined {
  const value = asString(asObject(Object.values(asObject(exporter) ?? {})[0])?.endpoint);
  return value === undefined ? undefined : { source, value };
}
