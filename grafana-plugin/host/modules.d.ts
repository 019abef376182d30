// Modules that scripts/build-host.mjs supplies.

/** `@grafana/runtime` has this setter and does not export it. */
declare module '@grafana/runtime/PluginPage' {
  export function setPluginPage(page: import('react').ComponentType<import('@grafana/runtime').PluginPageProps>): void;
}

declare module 'built-plugins' {
  /** The packages that Grafana shares with plugins, by name. */
  export const sharedModules: Record<string, object>;
  /** Each plugin.json, by id. */
  export const metas: Record<string, import('@grafana/data').PluginMeta>;
}
