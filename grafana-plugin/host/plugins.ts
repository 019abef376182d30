import type { PluginMeta } from '@grafana/data';
import { metas, sharedModules } from 'built-plugins';
import 'systemjs/dist/system.js';
import 'systemjs/dist/extras/amd.js';

export function metaOf<Meta extends PluginMeta>(id: string): Meta {
  const baseUrl = `public/plugins/${id}`;
  return { ...metas[id], baseUrl, module: `${baseUrl}/module.js`, enabled: true } as Meta;
}

/** Loads a built module.js as Grafana does: as AMD, through SystemJS. */
export async function loadPlugin<Plugin extends object>(id: string): Promise<Plugin> {
  for (const [name, exports] of Object.entries(sharedModules)) {
    const url = `package:${name}`;
    if (System.has(url)) continue;
    System.addImportMap({ imports: { [name]: url } });
    System.set(url, { ...exports });
  }
  const meta = metaOf(id);
  const { plugin } = await System.import(new URL(meta.module, document.baseURI).href);
  return Object.assign(plugin, { meta });
}
