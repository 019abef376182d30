import { join } from 'node:path';
import type { TranscriptStep } from '../../../schema/api';
import type { JsonObject } from '../../../schema/json';
import type { Status } from '../../../schema/turn';
import { asNumber, asObject, asString } from '../../record/values';
import type { TranscriptReader } from '../adapter';
import { runByPrompt, untimedStep } from '../run-by-prompt';

/** The hooks know these steps by other names, and a step is paired with its stored call by name. */
const HOOK_NAMES = new Map([
  ['view_file', 'read_code'],
  ['code_action', 'write_code'],
]);

function statusOf(status: unknown, details: JsonObject): Status {
  if (details.user_rejected) return 'denied';
  if (status === 'error' || asNumber(details.exit_code)) return 'error';
  return status === 'done' ? 'ok' : /^cancel/.test(asString(status) ?? '') ? 'interrupted' : 'unknown';
}

/** Each line has a `type`, and its details under that name. */
async function* stepsIn(lines: AsyncIterable<JsonObject>): AsyncGenerator<TranscriptStep> {
  for await (const line of lines) {
    const type = asString(line.type);
    if (!type) continue;
    const details = asObject(line[type]) ?? {};
    if (type === 'user_input') {
      yield untimedStep({ kind: 'prompt', name: 'Prompt', input: asString(details.user_response) ?? null });
    } else if (type === 'planner_response') {
      yield untimedStep({ kind: 'llm_call', name: 'model', result: asString(details.response) ?? null });
    } else {
      const { output, content, result, ...input } = details;
      const fields = {
        status: statusOf(line.status, details),
        input: JSON.stringify(input),
        result: asString(output ?? content ?? result) ?? null,
      };
      yield untimedStep({ kind: 'tool_call', name: HOOK_NAMES.get(type) ?? type, ...fields });
    }
  }
}

export const windsurfTranscripts: TranscriptReader = {
  roots: (home) => [join(home, '.windsurf', 'transcripts')],
  steps: (lines, run) => runByPrompt(stepsIn(lines), run),
};
