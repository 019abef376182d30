// Builds the Grafana plugin and the built-in viewer.
import { buildHost } from './build-host.mjs';
import { buildPlugins } from './build-modules.mjs';

await Promise.all([buildHost(await buildPlugins()), import('./zip-plugin.mjs')]);
