import type { Finding } from '../../../schema/evaluation';
import { formatTokens } from '../../../schema/format';
import { contextSize } from '../../../schema/rollup';
import { finding, type Rule, type Run } from './rule';

const MIN_LOST_TOKENS = 20_000;
/** A context that shrank by more was compacted, and is rightly written anew. */
const KEPT_SHARE = 0.9;

function missesIn(run: Run): Finding[] {
  const findings: Finding[] = [];
  let before: Run['llms'][number] | undefined;
  for (const call of run.agent.role === 'system' ? [] : run.llms) {
    if (!call.tokens) continue;
    if (before?.tokens && before.model === call.model && call.tokens.cacheRead !== null) {
      const cached = (before.tokens.cacheRead ?? 0) + (before.tokens.cacheWrite ?? 0);
      const lost = cached - call.tokens.cacheRead;
      const wasKept = contextSize(call.tokens) >= KEPT_SHARE * contextSize(before.tokens);
      if (wasKept && lost >= Math.max(MIN_LOST_TOKENS, cached / 2)) {
        const message = `A model call missed the cache, and paid again for ${formatTokens(lost)} tokens that were cached at the call before.`;
        findings.push(finding('cache-miss', run, message, [call]));
      }
    }
    before = call;
  }
  return findings;
}

export const cacheMiss: Rule = (runs) => runs.flatMap(missesIn);
