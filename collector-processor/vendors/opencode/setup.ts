import { join } from 'node:path';
import { asString } from '../../record/values';
import { emptyPlan, setEach, type Machine, type Plan, type Setup, type Target } from '../setup';
import { fixedDestinations, isOurs, mayExport } from '../setup-export';
import { posixWord, powerShellString } from '../setup-hooks';

const folder = ({ home, env }: Machine): string =>
  join(asString(env.XDG_CONFIG_HOME) ?? join(home, '.config'), 'opencode');

export const openCodeSetup: Setup = { id: 'opencode', label: 'OpenCode', program: 'opencode', folder, plan };

function plan(target: Target): Plan {
  const plan = emptyPlan();
  const root = target.project ? join(target.project, '.opencode') : folder(target);
  plan.files.push({ path: join(root, 'plugins', 'turntree.js'), text: pluginFile(target) });

  const found = fixedDestinations(target, ['OTEL_EXPORTER_OTLP_ENDPOINT']);
  const exportsToUs = found.some(({ value }) => isOurs(target, value));
  if (!target.sendsContent) {
    plan.notes.push(
      "OpenCode's export stays off, because it holds prompts and output. The plugin has every call but the one that writes the title.",
    );
    if (exportsToUs)
      plan.problems.push('OpenCode still exports its own logs to Turntree: unset OTEL_EXPORTER_OTLP_ENDPOINT.');
  } else if (mayExport(target, found, plan)) {
    const commented = join(root, 'opencode.jsonc');
    const path = target.exists(commented) ? commented : join(root, 'opencode.json');
    plan.files.push({ path, changes: setEach(['experimental'], { openTelemetry: true }) });
    if (!exportsToUs) {
      plan.steps.push(
        `To count the call that writes a session's title too, add to your shell profile: ${startCommand(target)}`,
      );
    }
  }
  return plan;
}

/** OpenCode takes the endpoint from its environment only. Set for the whole shell, it would redirect other programs too. */
function startCommand({ endpoint, token, platform }: Target): string {
  if (platform === 'win32') {
    const headers = token
      ? '; $env:OTEL_EXPORTER_OTLP_HEADERS = "Authorization=Bearer $env:TURNTREE_INGEST_TOKEN"'
      : '';
    return `$env:OTEL_EXPORTER_OTLP_ENDPOINT = ${powerShellString(endpoint)}${headers}`;
  }
  const headers = token ? ' OTEL_EXPORTER_OTLP_HEADERS="Authorization=Bearer $TURNTREE_INGEST_TOKEN"' : '';
  return `opencode() { OTEL_EXPORTER_OTLP_ENDPOINT=${posixWord(endpoint)}${headers} command opencode "$@"; }`;
}

/** It only loads the installed package, so that an upgrade of Turntree upgrades the plugin. */
function pluginFile({ pluginModule, command }: Target): string {
  return `// Written by \`turntree install\`. \`turntree uninstall opencode\` removes it.
import { createRequire } from 'node:module';

export const Turntree = async (input) => {
  try {
    const { startPlugin } = createRequire(import.meta.url)(${JSON.stringify(pluginModule)});
    return startPlugin(${JSON.stringify(command)}, input);
  } catch {
    // OpenCode must start even if Turntree has been removed.
    return {};
  }
};
`;
}
