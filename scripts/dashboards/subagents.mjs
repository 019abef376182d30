import { bars, drillIn, list, newDashboard, total, valuesVariable } from './parts.mjs';

const filters = { role: ['subagent'], agent: ['$type'] };
const byType = (title, metric) => bars(title, { metrics: [metric], groupBy: ['agent'], filters }).span(8);
const worstRuns = (title, query) =>
  list(title, { queryType: 'agents', filters, limit: 20, ...query }).overrideByName(
    'description',
    drillIn('Show in the Turn dashboard', '${__data.fields.agentId}'),
  );

export const subagents = newDashboard('turntree-subagents', 'Subagents', 'Runs, errors and cost by type of subagent.')
  .withVariable(valuesVariable('type', 'Subagent type', 'agent', { role: ['subagent'], vendor: ['$vendor'] }))
  .withPanel(total('Runs', 'runs', filters))
  .withPanel(total('Errors', 'errors', filters))
  .withPanel(total('Runs with errors', 'errorRate', filters))
  .withPanel(total('Cost', 'cost', filters))
  .withPanel(total('Median cost of a run', 'costP50', filters))
  .withPanel(total('p95 duration', 'durationP95', filters))
  .withPanel(byType('Runs by type', 'runs'))
  .withPanel(byType('Errors by type', 'errors'))
  .withPanel(byType('Cost by type', 'cost'))
  .withPanel(byType('Runs with findings by type', 'runsWithFindings'))
  .withPanel(byType('Thumbs down by type', 'thumbsDown'))
  .withPanel(byType('Thumbs up by type', 'thumbsUp'))
  .withPanel(
    list('Types', {
      metrics: ['runs', 'errors', 'errorRate', 'cost', 'costP50', 'costP95', 'durationP50', 'durationP95'],
      groupBy: ['vendor', 'agent'],
      filters,
    }),
  )
  .withPanel(worstRuns('Runs with the most errors', { sort: 'errors', hasErrors: true }))
  .withPanel(worstRuns('Most expensive runs', { sort: 'cost' }))
  .withPanel(worstRuns('Longest runs', { sort: 'duration' }));
