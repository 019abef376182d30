// Writes the provisioned dashboards. An argument names another folder to write to.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { overview } from './dashboards/overview.mjs';
import { subagents } from './dashboards/subagents.mjs';
import { turn } from './dashboards/turn.mjs';

const folder = process.argv[2] ?? fileURLToPath(new URL('../provisioning/grafana/dashboards/json', import.meta.url));
mkdirSync(folder, { recursive: true });

for (const builder of [overview, subagents, turn]) {
  const dashboard = builder.build();
  dashboard.panels.forEach((panel, i) => (panel.id = i + 1));
  writeFileSync(join(folder, `${dashboard.uid}.json`), `${JSON.stringify(dashboard, null, 2)}\n`);
}
