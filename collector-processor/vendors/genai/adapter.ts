import type { Adapter } from '../adapter';
import { extract, type GenAiFact } from './facts';
import { observe } from './observe';

const NO_CONTENT = 'Most senders export it once OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT is set to true.';

/** Any sender of the OpenTelemetry GenAI conventions or of OpenInference. It takes what no other adapter owns. */
export const genai: Adapter<GenAiFact> = {
  id: 'genai',
  label: 'GenAI sender',
  notExported: {
    prompt: NO_CONTENT,
    reply: NO_CONTENT,
    toolInput: NO_CONTENT,
    toolResult: NO_CONTENT,
    llmCalls: 'The sender exported no spans for its model calls.',
    tokens: 'The sender exported no token counts.',
    cacheWrite: 'The sender exported no cache writes.',
    cost: 'The sender exported no cost, and the price catalogue has no estimate.',
  },
  reportedTotals: 'The totals that the sender put on the subagent’s span.',
  owns: ({ source }) => source === 'span' || source === 'log',
  extract,
  observe,
};
