// Programs that the tests drive and that npm does not provide.
await import('./ensure-chromium.mjs');
await import('./ensure-promtool.mjs');
