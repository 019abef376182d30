import { asString } from '../../record/values';
import type { Adapter } from '../adapter';
import { extract } from './extract';
import type { Note } from './notes';
import { observe } from './observe';
import { transcripts } from './transcript';

/** Each client of Codex sends its own service name. */
const SERVICE = /^codex([_ -](exec|cli_rs|tui|vscode|desktop|app.server|mcp.server|sdk_\w+))?$/i;
const EXPORT_LOGS =
  'Turn on `exporter` under `[otel]` in Codex’s config.toml, or add the hooks with `turntree install codex`.';
const NO_USAGE =
  'Codex’s hooks hold no model calls. Turn on `trace_exporter` under `[otel]` in its config.toml, or run `turntree import`.';

export const codex: Adapter<Note[]> = {
  id: 'codex',
  label: 'Codex',
  notExported: {
    prompt:
      'Codex exports a prompt with `log_user_prompt = true` under `[otel]`. The model provider encrypts a subagent’s task, so only its name can be shown.',
    reply:
      'Codex exports only an agent’s final reply, and only with `log_agent_responses = true` under `[otel]` or through hooks.',
    toolInput: `Codex’s spans hold no tool arguments. ${EXPORT_LOGS}`,
    toolResult: `Codex’s spans hold no tool output. ${EXPORT_LOGS}`,
    llmCalls: NO_USAGE,
    tokens: NO_USAGE,
    cacheWrite: 'This version of Codex does not report cache writes.',
    cost: 'Codex exports no cost, and the price catalogue does not know this model.',
  },
  owns({ source, name, resource, scope, attributes }) {
    if (source === 'hook' || source === 'history') return name === 'codex';
    if (SERVICE.test(asString(resource['service.name']) ?? '')) return true;
    // A host that embeds Codex gives its own service name. The Rust module still tells.
    return /^codex_[a-z_]+(::|\.|$)/.test((source === 'span' ? asString(attributes.target) : scope) ?? '');
  },
  extract,
  observe,
  resumeCommand: (session) => ['codex', 'resume', session],
  transcripts,
};
