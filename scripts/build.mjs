await Promise.all([import('./build-collector.mjs'), import('./stamp-assembly.mjs'), import('./build-plugin.mjs')]);
