// What the dashboards share: variables, queries and the kinds of panel.
import * as bargauge from '@grafana/grafana-foundation-sdk/bargauge';
import * as common from '@grafana/grafana-foundation-sdk/common';
import * as dashboard from '@grafana/grafana-foundation-sdk/dashboard';
import * as stat from '@grafana/grafana-foundation-sdk/stat';
import * as table from '@grafana/grafana-foundation-sdk/table';
import * as timeseries from '@grafana/grafana-foundation-sdk/timeseries';

const DATA_SOURCE = { type: 'turntree-agents-datasource', uid: 'turntree' };
const SHARED_VARIABLES = { vendor: 'Vendor', team: 'Team', user: 'User', repository: 'Repository', branch: 'Branch' };
const SHARED_FILTERS = Object.fromEntries(Object.keys(SHARED_VARIABLES).map((name) => [name, [`$${name}`]]));

export const TURN_DASHBOARD = 'turntree-turn';

/** With All selected it gives `*`, which the data source takes as no filter. */
export function valuesVariable(name, label, dimension, filters = {}) {
  return new dashboard.QueryVariableBuilder(name)
    .label(label)
    .datasource(DATA_SOURCE)
    .query({ refId: 'values', queryType: 'values', dimension, filters })
    .refresh(dashboard.VariableRefresh.OnTimeRangeChanged)
    .multi(true)
    .includeAll(true)
    .allValue('*')
    .current({ text: ['All'], value: ['$__all'] });
}

// The builder's default would put these links away in a menu.
const siblings = {
  ...new dashboard.DashboardLinkBuilder('Turntree')
    .type('dashboards')
    .tags(['turntree'])
    .includeVars(true)
    .keepTime(true)
    .build(),
  placement: undefined,
};

export function newDashboard(uid, title, description) {
  const builder = new dashboard.DashboardBuilder(`Turntree: ${title}`)
    .uid(uid)
    .description(description)
    .tags(['turntree'])
    .time({ from: 'now-7d', to: 'now' })
    .tooltip(dashboard.DashboardCursorSync.Crosshair)
    .link({ build: () => siblings });
  for (const [name, label] of Object.entries(SHARED_VARIABLES)) {
    const filters = name === 'branch' ? { repository: SHARED_FILTERS.repository } : {};
    builder.withVariable(valuesVariable(name, label, name, filters));
  }
  return builder;
}

/** Every query follows the shared variables. */
function panel(builder, title, query) {
  const target = { refId: 'A', datasource: DATA_SOURCE, ...query, filters: { ...SHARED_FILTERS, ...query.filters } };
  return builder
    .title(title)
    .datasource(DATA_SOURCE)
    .withTarget({ build: () => target });
}

const color = (mode) => new dashboard.FieldColorBuilder().mode(mode);
const blue = () => color(dashboard.FieldColorModeId.Fixed).fixedColor('blue');
const asTable = (query) => (query.queryType ? query : { queryType: 'metric', format: 'table', ...query });

export function total(title, metric, filters) {
  return panel(new stat.PanelBuilder(), title, asTable({ metrics: [metric], filters }))
    .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(['last']))
    .graphMode(common.BigValueGraphMode.None)
    .colorMode(common.BigValueColorMode.None)
    .span(4)
    .height(4);
}

function overTime(title, query) {
  return panel(new timeseries.PanelBuilder(), title, { queryType: 'metric', format: 'series', ...query })
    .maxDataPoints(100)
    .interval('1m')
    .min(0)
    .colorScheme(color(dashboard.FieldColorModeId.PaletteClassic))
    .tooltip(
      new common.VizTooltipOptionsBuilder().mode(common.TooltipDisplayMode.Multi).sort(common.SortOrder.Descending),
    )
    .legend(
      new common.VizLegendOptionsBuilder()
        .showLegend(true)
        .displayMode(common.LegendDisplayMode.List)
        .placement('bottom'),
    )
    .span(12)
    .height(8);
}

/** A point's time is the start of its interval, so its bar stands after it. */
export function bars(title, query) {
  return overTime(title, query)
    .drawStyle(common.GraphDrawStyle.Bars)
    .barAlignment(common.BarAlignment.After)
    .showPoints(common.VisibilityMode.Never)
    .fillOpacity(80)
    .stacking(new common.StackingConfigBuilder().mode(common.StackingMode.Normal));
}

export function lines(title, query) {
  return overTime(title, query).showPoints(common.VisibilityMode.Always).pointSize(4);
}

/** The name is given because Grafana leaves a lone bar unnamed otherwise. */
export function ranking(title, query) {
  return panel(new bargauge.PanelBuilder(), title, asTable({ limit: 8, ...query }))
    .reduceOptions(new common.ReduceDataOptionsBuilder().values(true).calcs([]))
    .displayName(`\${__data.fields.${query.groupBy[0]}}`)
    .orientation(common.VizOrientation.Horizontal)
    .displayMode(common.BarGaugeDisplayMode.Basic)
    .namePlacement(common.BarGaugeNamePlacement.Left)
    .sizing(common.BarGaugeSizing.Manual)
    .minVizHeight(20)
    .maxVizHeight(28)
    .min(0)
    .colorScheme(blue())
    .span(8)
    .height(8);
}

export function list(title, query) {
  return panel(new table.PanelBuilder(), title, asTable(query)).span(24).height(9);
}

export function tracePanel(type, title, query) {
  return panel(new dashboard.PanelBuilder().type(type), title, { queryType: 'trace', ...query }).span(24);
}

/** Field properties that make a column open its row in the Turn dashboard. */
export function drillIn(title, agentId, alsoKept = []) {
  const kept = [...Object.keys(SHARED_VARIABLES), ...alsoKept].map((name) => `\${${name}:queryparam}`);
  const parameters = ['var-turn=${__data.fields.turnId}', `var-agent=${agentId}`, '${__url_time_range}', ...kept];
  return [{ id: 'links', value: [{ title, url: `/d/${TURN_DASHBOARD}?${parameters.join('&')}` }] }];
}
