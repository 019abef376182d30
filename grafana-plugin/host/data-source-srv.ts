import type { DataSourceApi, DataSourceInstanceSettings, DataSourcePlugin } from '@grafana/data';
import type { DataSourceSrv } from '@grafana/runtime';
import { DATA_SOURCE_ID } from '../common/ids';
import { loadPlugin, metaOf } from './plugins';

export const settings: DataSourceInstanceSettings = {
  uid: 'turntree',
  name: 'Turntree',
  type: DATA_SOURCE_ID,
  meta: metaOf(DATA_SOURCE_ID),
  // Empty when the collector serves the viewer itself.
  url: document.querySelector<HTMLMetaElement>('meta[name=data-source-url]')!.content,
  access: 'proxy',
  isDefault: true,
  readOnly: true,
  jsonData: {},
};

let instance: Promise<DataSourceApi> | undefined;

async function instantiate(): Promise<DataSourceApi> {
  const { DataSourceClass, components } = await loadPlugin<DataSourcePlugin<DataSourceApi>>(DATA_SOURCE_ID);
  return Object.assign(new DataSourceClass(settings), { components });
}

const getInstanceSettings: DataSourceSrv['getInstanceSettings'] = (ref) => {
  const name = typeof ref === 'string' ? ref : ref?.uid;
  return !name || name === settings.uid || name === settings.name ? settings : undefined;
};

export const dataSourceSrv = {
  getInstanceSettings,
  getList: ({ pluginId = DATA_SOURCE_ID } = {}) => {
    // Grafana lists only sources that say what they can do.
    const { metrics, tracing, logs, annotations } = settings.meta;
    return pluginId === DATA_SOURCE_ID && (metrics || tracing || logs || annotations) ? [settings] : [];
  },
  get: (ref) =>
    getInstanceSettings(ref) ? (instance ??= instantiate()) : Promise.reject({ message: 'Data source not found' }),
} as DataSourceSrv;
