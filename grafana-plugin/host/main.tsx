// The built-in viewer: as much of Grafana as it takes to run the built plugin on Grafana's own packages.
import './boot';
import './main.css';
import { EventBusSrv, locationUtil, type AppPlugin, type GrafanaConfig } from '@grafana/data';
import { config, setAppEvents, setBackendSrv, setDataSourceSrv, setTemplateSrv } from '@grafana/runtime';
import { setPluginPage } from '@grafana/runtime/PluginPage';
import { createRoot } from 'react-dom/client';
import { APP_ID } from '../common/ids';
import { backendSrv } from './backend-srv';
import { dataSourceSrv } from './data-source-srv';
import { handle } from './handle';
import { Page } from './Page';
import { loadPlugin } from './plugins';
import { followLinksInPage } from './router';
import { templateSrv } from './template-srv';
import { Viewer } from './Viewer';

setAppEvents(new EventBusSrv());
setBackendSrv(backendSrv);
setDataSourceSrv(dataSourceSrv);
setTemplateSrv(templateSrv);
setPluginPage(Page);
locationUtil.initialize({
  config: config as unknown as GrafanaConfig,
  getTimeRangeForUrl: () => ({ from: 'now-6h', to: 'now' }),
  getVariablesUrlParams: () => ({}),
});
followLinksInPage();
Object.assign(window, { turntreeHost: handle });

const root = createRoot(document.getElementById('root')!);
loadPlugin<AppPlugin>(APP_ID).then(
  (app) => {
    app.init(app.meta);
    root.render(<Viewer app={app} />);
  },
  (error: Error) => root.render(<p role="alert">Turntree could not start: {error.message}</p>),
);
