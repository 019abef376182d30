import { wideTurn } from '../../tests/support/made-turn';
import { decoded, itemsOf } from './otlp';

/** A turn of about this many spans of the GenAI conventions. Each span is a row of its tree. */
export function genAiTurn(spanCount: number) {
  const turn = wideTurn(spanCount);
  const requests = [...turn.flush()];
  const spans = requests.flatMap((request) => itemsOf(decoded(request)));
  const outputs = spans.flatMap((span) => span.attributes).filter(({ key }) => key === 'gen_ai.usage.output_tokens');
  const sums = {
    turns: 1,
    toolCalls: spans.filter(({ name }) => name.startsWith('execute_tool')).length,
    outputTokens: outputs.reduce((sum, { value }) => sum + value.intValue, 0),
  };
  return { traceId: turn.traceId, requests, records: spans.length, sums };
}
