// One session of each sender that has no recording, with as many kinds of record as it has.
import { keyValues, nanos, spansRequest } from './otlp';
import { hookRequest } from './recordings';

const T0 = 1_790_000_000_000;

function cursor() {
  const main = { conversation_id: 'chat', generation_id: 'g1', transcript_path: '/t/chat/chat.jsonl' };
  const tokens = { input_tokens: 1000, output_tokens: 20, cache_read_tokens: 700, cache_write_tokens: 290 };
  const subagent = {
    ...main,
    parent_conversation_id: 'chat',
    subagent_id: 'sub',
    subagent_type: 'explore',
    task: 'Look.',
  };
  const tool = { tool_use_id: 't1', tool_name: 'Shell', tool_input: { command: 'ls' } };
  const events: [string, object][] = [
    ['beforeSubmitPrompt', { ...main, prompt: 'Look around.' }],
    ['preToolUse', { ...main, ...tool }],
    ['postToolUse', { ...main, ...tool, tool_output: '{"exitCode":0}', duration: 5 }],
    ['subagentStart', subagent],
    [
      'postToolUseFailure',
      { ...tool, conversation_id: 'child', generation_id: 'g2', tool_use_id: 't2', error_message: 'No.' },
    ],
    ['subagentStop', { ...subagent, status: 'completed', tool_call_count: 1, duration_ms: 2000, summary: 'Seen.' }],
    ['afterFileEdit', { ...main, file_path: '/shop/a.js', edits: [{ old_string: 'a', new_string: 'b' }] }],
    ['afterAgentResponse', { ...main, text: 'Done.', ...tokens }],
    ['stop', { ...main, status: 'completed', ...tokens }],
  ];
  const common = {
    cursor_version: '3.7.19',
    workspace_roots: ['/shop'],
    model: 'claude-4.6-sonnet',
    user_email: 'dev@example.com',
  };
  return events.map(([name, fields], i) =>
    hookRequest('cursor', { hook_event_name: name, ...common, ...fields }, T0 + i * 1000),
  );
}

function windsurf() {
  const events: [string, object][] = [
    ['pre_user_prompt', { user_prompt: 'Fix the cart.' }],
    ['pre_run_command', { command_line: 'npm test' }],
    ['post_run_command', { command_line: 'npm test' }],
    ['post_write_code', { file_path: '/shop/cart.js', edits: [{ old_string: 'a', new_string: 'b' }] }],
    [
      'post_mcp_tool_use',
      { mcp_server_name: 'tracker', mcp_tool_name: 'find', mcp_tool_arguments: { id: 7 }, mcp_result: 'Open' },
    ],
    ['post_cascade_response', { response: 'Fixed.' }],
    ['post_cascade_response_with_transcript', { transcript_path: '/t/talk.jsonl' }],
  ];
  const common = { trajectory_id: 'talk', execution_id: 'one', model_name: 'SWE-1.5' };
  return events.map(([name, info], i) =>
    hookRequest('windsurf', {
      agent_action_name: name,
      ...common,
      timestamp: new Date(T0 + i * 1000),
      tool_info: info,
    }),
  );
}

function genai() {
  const id = (number: number) => number.toString(16).padStart(16, '0');
  const said = (role: string) => JSON.stringify([{ role, parts: [{ type: 'text', content: 'Book a train.' }] }]);
  const usage = { 'gen_ai.request.model': 'gpt-4o', 'gen_ai.usage.input_tokens': 100, 'gen_ai.usage.output_tokens': 7 };
  const chat = { ...usage, 'gen_ai.input.messages': said('user'), 'gen_ai.output.messages': said('assistant') };
  const spans: [string, number, object][] = [
    ['invoke_agent', 0, { ...chat, 'gen_ai.conversation.id': 'trip', 'gen_ai.agent.name': 'desk' }],
    ['chat', 1, chat],
    [
      'execute_tool',
      1,
      { 'gen_ai.tool.name': 'ask', 'gen_ai.tool.call.id': 'c1', 'gen_ai.tool.call.arguments': '{"to":"Ulm"}' },
    ],
    ['invoke_agent', 3, { ...usage, 'gen_ai.agent.name': 'rail' }],
    ['chat', 4, { ...chat, 'gen_ai.usage.cache_read.input_tokens': 50 }],
  ];
  const sent = spans.map(([operation, parent, attributes], i) => ({
    name: operation,
    traceId: 'ab'.repeat(16),
    spanId: id(i + 1),
    parentSpanId: parent ? id(parent) : '',
    startTimeUnixNano: nanos(T0 + i),
    endTimeUnixNano: nanos(T0 + 100 - i),
    attributes: keyValues({ 'gen_ai.operation.name': operation, ...attributes }),
  }));
  return [spansRequest(sent.slice(0, 3)), spansRequest(sent.slice(3))];
}

export const SAMPLES = { cursor: cursor(), windsurf: windsurf(), genai: genai() };

const text = (words: string) => ({ type: 'text', text: words });

export const SAMPLE_TRANSCRIPTS = {
  cursor: [
    { role: 'user', message: { content: [text('<user_query>\nLook around.\n</user_query>')] } },
    {
      role: 'assistant',
      message: { content: [text('Yes.'), { type: 'tool_use', name: 'Read', input: { path: 'a' } }] },
    },
  ],
  windsurf: [
    { type: 'user_input', status: 'done', user_input: { user_response: 'Fix the cart.' } },
    { type: 'planner_response', status: 'done', planner_response: { response: 'Yes.' } },
    { type: 'code_action', status: 'done', code_action: { path: '/shop/cart.js', new_content: 'b' } },
  ],
};
