import { join } from 'node:path';
import type { JsonObject } from '../../../schema/json';
import { asObject, asString } from '../../record/values';
import { emptyPlan, setEach, type Change, type Machine, type Plan, type Setup, type Target } from '../setup';
import { destinationsIn, fixedDestinations, headersOf, isOurs, mayExport, type Destination } from '../setup-export';
import { addHooks, quietCommandLine } from '../setup-hooks';

const EVENTS = ['BeforeAgent', 'AfterAgent'];
/** Without the export, these are all that tells of tools and tokens. */
const EVENTS_WITHOUT_EXPORT = [...EVENTS, 'BeforeTool', 'AfterTool', 'AfterModel'];
const OVERRIDES = ['GEMINI_TELEMETRY_OTLP_ENDPOINT', 'OTEL_EXPORTER_OTLP_ENDPOINT', 'GEMINI_TELEMETRY_OUTFILE'];

const folder = ({ home, env }: Machine): string => join(asString(env.GEMINI_CLI_HOME) ?? home, '.gemini');

export const geminiCliSetup: Setup = { id: 'gemini-cli', label: 'Gemini CLI', program: 'gemini', folder, plan };

function plan(target: Target): Plan {
  const plan = emptyPlan();
  const userFile = join(folder(target), 'settings.json');
  const path = target.project ? join(target.project, '.gemini', 'settings.json') : userFile;
  const files = [...new Set([userFile, path])];
  const found = files.flatMap((file) => destinations(asObject(target.read(file).telemetry) ?? {}, file));
  found.push(...fixedDestinations(target, OVERRIDES));
  const telemetry = target.sendsContent ? turnOnExport(target, found, plan) : keepExportOff(target, found, plan);
  const events = target.sendsContent && telemetry.length > 0 ? EVENTS : EVENTS_WITHOUT_EXPORT;
  const hook = (event: string): JsonObject => ({
    name: 'turntree',
    type: 'command',
    command: commandFor(event, target),
    timeout: 5000,
  });
  plan.files.push({ path, changes: [...telemetry, ...addHooks(events, (event) => ({ hooks: [hook(event)] }))] });
  if (target.project)
    plan.steps.push("Trust this folder when Gemini CLI asks. It ignores a project's settings until you do.");
  for (const file of files) {
    if (asObject(target.read(file).hooksConfig)?.enabled === false) {
      plan.problems.push(`No hook runs: remove hooksConfig.enabled from ${file}.`);
    }
  }
  return plan;
}

/** Gemini CLI waits for `AfterModel` on each piece of a reply. The shell picks out the last, so that Node.js starts once a reply. */
function commandFor(event: string, target: Target): string {
  const command = quietCommandLine(target);
  if (event !== 'AfterModel' || target.platform === 'win32') return command;
  return `turntree_input=$(command -p cat); case $turntree_input in *'"finishReason"'*) printf %s "$turntree_input" | ${command};; esac`;
}

function destinations(telemetry: JsonObject, file: string): Destination[] {
  const found = destinationsIn(telemetry, ['otlpEndpoint', 'outfile'], file);
  if (telemetry.target === 'gcp') found.push({ source: `target in ${file}`, value: 'gcp' });
  const usesDefault = found.length === 0 && telemetry.enabled === true;
  return usesDefault ? [{ source: `telemetry in ${file}`, value: 'on, to the default http://localhost:4317' }] : found;
}

function turnOnExport(target: Target, found: Destination[], plan: Plan): Change[] {
  if (!mayExport(target, found, plan)) return [];
  if (target.project && target.token) {
    plan.steps.push(
      'The token is not written into a project. Before starting Gemini CLI: export GEMINI_TELEMETRY_OTLP_HEADERS="Authorization=Bearer $TURNTREE_INGEST_TOKEN"',
    );
  }
  return setEach(['telemetry'], {
    enabled: true,
    traces: true,
    logPrompts: true,
    target: 'local',
    otlpEndpoint: target.endpoint,
    otlpProtocol: 'http',
    // Another backend's key must not be sent to us.
    otlpHeaders: (target.project ? undefined : headersOf(target)) ?? (target.replaceExport ? {} : undefined),
    outfile: found.some(({ source }) => source.startsWith('outfile')) ? '' : undefined,
  });
}

function keepExportOff(target: Target, found: Destination[], plan: Plan): Change[] {
  plan.notes.push(
    "Gemini CLI's export stays off, because it holds the prompt of `gemini -p` whatever the settings say. Its hooks do not say which of two parallel subagents made a call, and miss the routing calls.",
  );
  return found.some(({ value }) => isOurs(target, value)) ? setEach(['telemetry'], { enabled: false }) : [];
}
