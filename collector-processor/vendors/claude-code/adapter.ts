import type { Adapter } from '../adapter';
import { sessionsWithoutCopies } from './copies';
import { extractHistory } from './extract-history';
import { extractHook } from './extract-hook';
import { extractOtlp } from './extract-otlp';
import type { Data } from './facts';
import { observe } from './observe';
import { claudeCodeTranscripts } from './transcript';

const TURN_ON_LOGS =
  'Run `turntree install claude-code`, or set CLAUDE_CODE_ENABLE_TELEMETRY=1 and OTEL_LOGS_EXPORTER=otlp.';
const turnOn = (variable: string): string =>
  `Run \`turntree install claude-code --capture full\`, or set ${variable}=1.`;

export const claudeCode: Adapter<Data> = {
  id: 'claude-code',
  label: 'Claude Code',
  notExported: {
    prompt: turnOn('OTEL_LOG_USER_PROMPTS'),
    reply: turnOn('OTEL_LOG_ASSISTANT_RESPONSES'),
    toolInput: turnOn('OTEL_LOG_TOOL_DETAILS'),
    toolResult: turnOn('OTEL_LOG_TOOL_CONTENT'),
    llmCalls: `Hooks do not report model calls. ${TURN_ON_LOGS}`,
    tokens: `Hooks do not report tokens. ${TURN_ON_LOGS}`,
    cost: `Hooks do not report cost. ${TURN_ON_LOGS}`,
  },
  reportedTotals: "Claude Code's total is the size of the subagent's last model call only, not a sum over its calls.",
  owns: ({ source, name, scope, resource }) =>
    source === 'hook' || source === 'history'
      ? name === 'claude-code'
      : resource['service.name'] === 'claude-code' || (scope?.startsWith('com.anthropic.claude_code') ?? false),
  extract: (record, keep) =>
    (record.source === 'hook' ? extractHook : record.source === 'history' ? extractHistory : extractOtlp)(record, keep),
  observe: (facts) => sessionsWithoutCopies(facts).flatMap(observe),
  transcripts: claudeCodeTranscripts,
  resumeCommand: (session) => ['claude', '--resume', session],
};
