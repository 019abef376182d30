import { TextBoxVariableBuilder } from '@grafana/grafana-foundation-sdk/dashboard';
import { drillIn, list, newDashboard, tracePanel, TURN_DASHBOARD } from './parts.mjs';

const text = (name, label, description) =>
  new TextBoxVariableBuilder(name).label(label).description(description).defaultValue('');

const chosen = { turnId: '$turn', agentId: '$agent', search: '$search' };

export const turn = newDashboard(TURN_DASHBOARD, 'Turn', 'Find a turn, and see what each of its agents did.')
  .withVariable(text('search', 'Search', 'Text in a prompt, a reply or a tool call.'))
  .withVariable(text('turn', 'Turn id', 'Leave it empty for the newest turn.'))
  .withVariable(text('agent', 'Agent id', 'Leave it empty for the whole turn.'))
  .withPanel(
    list('Turns', { queryType: 'turns', search: '$search', limit: 100 })
      .description('Click a prompt to show its turn below.')
      .overrideByName('prompt', drillIn('Show below', '', ['search'])),
  )
  .withPanel(tracePanel('turntree-waterfall-panel', 'Waterfall', chosen).height(14))
  .withPanel(tracePanel('traces', 'Trace', chosen).height(18));
