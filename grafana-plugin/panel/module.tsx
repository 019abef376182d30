import { PanelPlugin } from '@grafana/data';
import { WaterfallPanel, type PanelOptions } from './WaterfallPanel';

export const plugin = new PanelPlugin<PanelOptions>(WaterfallPanel).setNoPadding().setPanelOptions((builder) =>
  builder
    .addBooleanSwitch({
      path: 'showAgents',
      name: 'Agents list',
      description: 'List the agents on the right',
      defaultValue: false,
    })
    .addBooleanSwitch({
      path: 'collapseAgents',
      name: 'Start collapsed',
      description: "Show only each subagent's header at first",
      defaultValue: false,
    }),
);
