import type { Json, JsonObject } from '../../../schema/json';
import { asArray, asObject, asString } from '../../record/values';
import { code, fields, keepOnly, type AllowedFields, type Hook } from '../hook';

const ALLOWED: AllowedFields = {
  ...fields('hook_event_name', 'session_id', 'transcript_path', 'timestamp', 'tool_name'),
  source: code,
  reason: code,
  prompt_response: (text) => (text === '[no response text]' ? text : undefined),
  tool_response: { error: { type: code } },
  llm_request: fields('model'),
  llm_response: {
    candidates: { finishReason: code },
    usageMetadata: fields(
      ...['prompt', 'candidates', 'cachedContent', 'thoughts', 'total'].map((kind) => `${kind}TokenCount`),
    ),
  },
};

/** Only the text of their results tells whether these tools failed, so the line that says so is kept. */
const ALLOWED_OF_TOOL = new Map<unknown, AllowedFields>([
  ['run_shell_command', { tool_response: { error: { type: code }, llmContent: commandEnding } }],
  [
    'invoke_agent',
    { tool_input: fields('agent_name'), tool_response: { error: { type: code }, llmContent: subagentEnding } },
  ],
]);

function commandEnding(content: Json): string | undefined {
  if (typeof content !== 'string') return undefined;
  if (/^(<untrusted_context>\n)?Command was (automatically )?cancelled/.test(content)) return 'Command was cancelled';
  const lines = content.slice(-300).trimEnd().split('\n');
  const last =
    lines.findLast((line) => !/^(Background PIDs: |Process Group PGID: |<\/untrusted_context>$)/.test(line)) ?? '';
  // Gemini CLI writes no such line for a success.
  return /^(Exit Code: -?\d{1,10}|Signal: (\d{1,2}|SIG[A-Z\d]{1,8}))$/.test(last) ? last : 'Exit Code: 0';
}

function subagentEnding(content: Json): string | undefined {
  const text = asString(content) ?? asString(asObject(asArray(content)?.[0])?.text);
  return /^Subagent '[\w-]{1,64}' failed\./.exec(text ?? '')?.[0];
}

/** `AfterModel` fires for each piece of a reply, and only the last has the usage. */
function isUnfinishedReply(payload: JsonObject): boolean {
  const [candidate] = asArray(asObject(payload.llm_response)?.candidates) ?? [];
  return payload.hook_event_name === 'AfterModel' && !asObject(candidate)?.finishReason;
}

export const geminiCliHook: Hook = {
  id: 'gemini-cli',
  blocksAgent: () => true,
  ignores: isUnfinishedReply,
  folder: (payload) => asString(payload.cwd),
  minimal: (payload) => keepOnly(payload, { ...ALLOWED, ...ALLOWED_OF_TOOL.get(payload.tool_name) }),
};
