import { bars, drillIn, lines, list, newDashboard, ranking, total } from './parts.mjs';

const TOKENS = ['inputTokens', 'outputTokens', 'cacheReadTokens', 'cacheWriteTokens'];
const USE = ['cost', 'tokens', 'cacheHitRate', 'turns', 'sessions', 'errors'];

export const overview = newDashboard('turntree-overview', 'Overview', 'What coding agents cost, and how they are used.')
  .withPanel(total('Cost', 'cost'))
  .withPanel(total('Tokens', 'tokens'))
  .withPanel(total('Cache hit rate', 'cacheHitRate'))
  .withPanel(total('Turns', 'turns'))
  .withPanel(total('Sessions', 'sessions'))
  .withPanel(total('Errors', 'errors'))
  .withPanel(bars('Cost by vendor', { metrics: ['cost'], groupBy: ['vendor'] }))
  .withPanel(bars('Tokens by kind', { metrics: TOKENS }))
  .withPanel(ranking('Cost by model', { metrics: ['cost'], groupBy: ['model'] }))
  .withPanel(ranking('Cost by role', { metrics: ['cost'], groupBy: ['role'] }))
  .withPanel(ranking('Cost by repository', { metrics: ['cost'], groupBy: ['repository'] }))
  .withPanel(bars('Model calls by model', { metrics: ['llmCalls'], groupBy: ['model'] }))
  .withPanel(lines('Main agent duration', { metrics: ['durationP50', 'durationP95'], filters: { role: ['main'] } }))
  .withPanel(list('Users', { metrics: USE, groupBy: ['user'] }).span(12))
  .withPanel(
    list('Tools', {
      metrics: ['toolCalls', 'toolErrors', 'toolErrorRate', 'toolDurationP50', 'toolDurationP95'],
      groupBy: ['tool'],
    }).span(12),
  )
  .withPanel(
    list('Most expensive turns', { queryType: 'turns', sort: 'cost', limit: 20 }).overrideByName(
      'prompt',
      drillIn('Show in the Turn dashboard', ''),
    ),
  )
  .withPanel(list('Latest sessions', { queryType: 'sessions', limit: 20 }));
