// Made-up sessions of the two vendors that send only hooks and have no recordings.
import { prose, seeded } from '../../tests/support/generated';
import { hookRequest } from '../../tests/support/recordings';
import { loadOf, type Load } from './load';
import { DAY } from './sessions';

const TURNS = 4;
const TOOL_CALLS = 12;
const CURSOR_OUTPUT_TOKENS = 700;

interface Place {
  session: string;
  turn: string;
  words(count: number): string;
}

function cursorTurn({ session, turn, words }: Place) {
  const base = { conversation_id: session, generation_id: turn, cursor_version: '3.7.19', model: 'default' };
  const event = (name: string, fields: object) => ({ hook_event_name: name, ...base, ...fields });
  const usage = { input_tokens: 9000, output_tokens: CURSOR_OUTPUT_TOKENS, cache_read_tokens: 8000 };
  const calls = Array.from({ length: TOOL_CALLS }, (_, i) => {
    const call = { tool_use_id: `${turn}-${i}`, tool_name: 'Shell', tool_input: { command: `grep ${words(3)}` } };
    return [event('preToolUse', call), event('postToolUse', { ...call, tool_output: words(80), duration: 900 })];
  });
  return [
    event('beforeSubmitPrompt', { prompt: words(20) }),
    ...calls.flat(),
    event('afterAgentResponse', { text: words(60), ...usage }),
    event('stop', { status: 'completed', ...usage }),
  ];
}

function windsurfTurn({ session, turn, words }: Place) {
  const base = { trajectory_id: session, execution_id: turn, model_name: 'SWE-1.5' };
  const event = (name: string, info: object) => ({ agent_action_name: name, ...base, tool_info: info });
  const calls = Array.from({ length: TOOL_CALLS }, () => {
    const call = { command_line: `grep ${words(3)}`, cwd: '/work/shop' };
    return [event('pre_run_command', call), event('post_run_command', call)];
  });
  return [
    event('pre_user_prompt', { user_prompt: words(20) }),
    ...calls.flat(),
    event('post_cascade_response', { response: words(60) }),
  ];
}

const VENDORS = {
  cursor: { makeTurn: cursorTurn, outputTokens: CURSOR_OUTPUT_TOKENS },
  windsurf: { makeTurn: windsurfTurn, outputTokens: 0 },
};

export function madeHooks(vendor: keyof typeof VENDORS, records: number): Load {
  const { makeTurn, outputTokens } = VENDORS[vendor];
  const start = Date.now() - DAY;
  return loadOf(records, (seed) => {
    const random = seeded(seed);
    const place = { session: random.hex(32), words: (count: number) => prose(random, count) };
    const payloads = Array.from({ length: TURNS }, () => makeTurn({ ...place, turn: random.hex(32) })).flat();
    return {
      requests: payloads.map((payload, i) => hookRequest(vendor, payload, start + (seed + i) * 1000)),
      records: payloads.length,
      sums: { turns: TURNS, toolCalls: TURNS * TOOL_CALLS, outputTokens: TURNS * outputTokens },
    };
  });
}
