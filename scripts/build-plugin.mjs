// Builds the Grafana plugin and the built-in viewer.
import { buildHost } from './build-host.mjs';
import { buildPlugins } from './build-modules.mjs';

await buildHost(await buildPlugins());
