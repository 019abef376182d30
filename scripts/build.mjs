await Promise.all([import('./build-collector.mjs'), import('./build-plugin.mjs')]);
