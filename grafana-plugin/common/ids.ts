export const APP_ID = 'turntree-agents-app';
export const DATA_SOURCE_ID = 'turntree-agents-datasource';
export const PANEL_ID = 'turntree-waterfall-panel';
