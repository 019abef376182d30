import { formatCost } from '../../schema/format';
import { useBrowser } from '../support/browser';
import { hookRequest, loadRecording } from '../support/recordings';
import { button, hasCount, rowsOf, selectedRow, shows, TALL, useRecordings } from './turn-support';

const site = useRecordings([]);
const open = useBrowser();

test('a running turn grows without moving the rows in sight or the selection', async () => {
  let time = Date.now() - 60_000;
  const hook = (hook_event_name, more = {}) =>
    hookRequest('claude-code', { hook_event_name, session_id: 'live', prompt_id: 'prompt', ...more }, (time += 10));
  const call = (id, more = {}) =>
    ['PreToolUse', 'PostToolUse'].map((event) =>
      hook(event, { tool_name: 'Bash', tool_use_id: id, tool_input: { command: `echo ${id}` }, ...more }),
    );
  const subagent = { agent_id: 'helper', agent_type: 'Explore' };
  await site.collector.ingest([
    hook('UserPromptSubmit', { prompt: 'Keep going' }),
    hook('PreToolUse', {
      tool_name: 'Agent',
      tool_use_id: 'launch',
      tool_input: { subagent_type: 'Explore', prompt: 'Look' },
    }),
    hook('SubagentStart', subagent),
    ...Array.from({ length: 60 }, (_, i) => call(`main-${i}`)).flat(),
  ]);
  const [turn] = await site.collector.turnsOf('live');
  const page = await open(site.collector, `turn/${turn.id}?tab=waterfall`);
  const header = page.locator('main header');
  await shows(header, /Running.*Tools61/);
  await page.keyboard.press('End');
  await shows(selectedRow(page), 'echo main-59');
  await page.getByRole('tree').evaluate((tree) => tree.scrollTo(0, 700));
  const watched = rowsOf(page).filter({ hasText: 'echo main-30' });
  await watched.click();
  const { y } = await watched.boundingBox();

  // These rows go under the subagent, above all that is in sight.
  await site.collector.ingest([...call('late-1', subagent), ...call('late-2', subagent)]);
  await shows(header, 'Tools63');
  expect((await watched.boundingBox()).y).toBe(y);
  await shows(selectedRow(page), 'echo main-30');

  await site.collector.ingest([hook('SubagentStop', subagent), hook('Stop', { last_assistant_message: 'Done.' })]);
  await shows(header, 'Done');
});

test('tokens and cost that arrive after a turn has ended still show', async () => {
  const { requests, sessionId } = loadRecording('claude-code/03');
  await site.collector.ingest(requests.filter(({ path }) => path.includes('hooks')));
  const [early] = await site.collector.turnsOf(sessionId);
  const page = await open(site.collector, `turn/${early.id}?tab=waterfall`, TALL);
  await shows(page.locator('main header'), 'CostNot exported by the agent');

  await site.collector.ingest(requests);
  const [turn] = await site.collector.turnsOf(sessionId);
  await shows(page.locator('main header'), `Tokens193KCost${formatCost(turn.costUsd)}`);
  await hasCount(rowsOf(page), turn.spans.length);
});

test("a drill-in takes the steps that telemetry lacks from the transcript, and its figures stay the store's", async () => {
  const recording = loadRecording('claude-code/02');
  recording.writeHome(site.collector.home);
  const hooks = recording.requests
    .filter(({ path }) => path.includes('hooks'))
    .map((hook) => ({
      ...hook,
      body: String(hook.body).replaceAll('/home/dev/.claude', `${site.collector.home}/.claude`),
    }));
  await site.collector.ingest(hooks);
  const [turn] = await site.collector.turnsOf(recording.sessionId);
  const subagent = turn.agents.find(({ role }) => role === 'subagent');

  const page = await open(site.collector, `turn/${turn.id}/agent/${subagent.id}?tab=waterfall`, TALL);
  const step = page.locator('[data-kind=llm_call]');
  await shows(step, 'from transcript');
  expect(await page.locator('[data-kind=tool_call]').count()).toBe(subagent.toolCalls);
  await shows(page.locator('main header'), 'Model callsNot exported by the agent');
  await step.first().click();
  await shows(page.getByRole('tabpanel'), 'Telemetry lacks this step');
  await button(page, 'Close the detail').click();
});
