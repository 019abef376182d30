// `window.turntreeHost`: the parts of the built plugin that only a dashboard would reach, for tests.
import {
  EventBusSrv,
  getDefaultTimeRange,
  getPanelOptionsWithDefaults,
  LoadingState,
  rangeUtil,
  standardEditorsRegistry,
  type DataQueryRequest,
  type DataQueryResponse,
  type DataSourceApi,
  type DataSourcePlugin,
  type PanelPlugin,
  type PanelProps,
} from '@grafana/data';
import { createElement, type ComponentType } from 'react';
import { createRoot } from 'react-dom/client';
import { firstValueFrom, from } from 'rxjs';
import { DATA_SOURCE_ID, PANEL_ID } from '../common/ids';
import { dataSourceSrv, settings } from './data-source-srv';
import { loadPlugin } from './plugins';
import { LocationRouter } from './router';
import { templateSrv, variables } from './template-srv';
import { Themed } from './theme';

// A panel's defaults are read through the editors that its options name.
const EDITORS = ['text', 'number', 'slider', 'boolean', 'select', 'multi-select', 'radio', 'strings'];
standardEditorsRegistry.setInit(() => EDITORS.map((id) => ({ id, name: id, editor: () => null })));

/** Renders a component in place of the page, inside `#stage`. Rendering it again updates it. */
function render<Props extends object>(component: ComponentType<Props>, props: Props): void {
  stage ??= createStage();
  stage.render(
    <Themed>
      <LocationRouter>{createElement(component, props)}</LocationRouter>
    </Themed>,
  );
}

let stage: ReturnType<typeof createRoot> | undefined;

function createStage(): ReturnType<typeof createRoot> {
  document.querySelector('main')?.style.setProperty('display', 'none');
  return createRoot(document.body.appendChild(Object.assign(document.createElement('div'), { id: 'stage' })));
}

/** Runs queries through the built data source. `request` overrides what a dashboard would send. */
async function query(targets: object[], request: Partial<DataQueryRequest> = {}): Promise<DataQueryResponse> {
  const source = await dataSourceSrv.get();
  const { range = rangeUtil.convertRawToRange({ from: 'now-20y', to: 'now+1y' }) } = request;
  const defaults = { requestId: 'test', app: 'dashboard', timezone: 'browser', scopedVars: {}, startTime: Date.now() };
  const queries = targets.map((target, i) => ({ refId: String.fromCharCode(65 + i), ...target }));
  const interval = rangeUtil.calculateInterval(range, 1000);
  return firstValueFrom(from(source.query({ ...defaults, ...interval, range, targets: queries, ...request })));
}

/** Renders the built panel with these options, on the frames that `targets` give. */
async function renderPanel({ options = {}, targets = [] as object[], width = 1200, height = 600 } = {}): Promise<void> {
  const plugin = await loadPlugin<PanelPlugin>(PANEL_ID);
  const fieldConfig = { defaults: {}, overrides: [] };
  const timeRange = getDefaultTimeRange();
  const series = targets.length ? (await query(targets)).data : [];
  const Panel = plugin.panel!;
  const props: PanelProps = {
    ...getPanelOptionsWithDefaults({
      plugin,
      currentOptions: options,
      currentFieldConfig: fieldConfig,
      isAfterPluginChange: false,
    }),
    id: 1,
    title: plugin.meta.name,
    data: { state: LoadingState.Done, series, timeRange },
    timeRange,
    timeZone: 'browser',
    width,
    height,
    transparent: false,
    renderCounter: 0,
    eventBus: new EventBusSrv(),
    replaceVariables: templateSrv.replace,
    onOptionsChange: () => {},
    onFieldConfigChange: () => {},
    onChangeTimeRange: () => {},
  };
  render('div' as never, { style: { width, height }, children: <Panel {...props} /> });
}

export const handle = {
  /** The instance of the built data source class. Its editors are in `components`. */
  dataSource: (): Promise<DataSourceApi> => dataSourceSrv.get(),
  dataSourcePlugin: (): Promise<DataSourcePlugin<DataSourceApi>> => loadPlugin(DATA_SOURCE_ID),
  dataSourceSettings: settings,
  /** Assign to these to set the dashboard's variables: `variables.user = ['a', 'b']`. */
  variables,
  query,
  render,
  renderPanel,
};
