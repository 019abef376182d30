import type { Finding } from '../../../schema/evaluation';
import { entry } from '../../record/collections';
import { finding, type Rule, type Run } from './rule';

const MIN_REPEATS = 3;
/** Tools that wait for a subagent or a command are meant to be called again and again. */
const WAITING_TOOL = /wait|poll|sleep|Output$|write_stdin/;

type Tool = Run['tools'][number];

/** Without its arguments and its result, a call cannot be known to repeat another. */
function signatureOf({ input, result, error, name, outcome }: Tool): string | undefined {
  return input && (result ?? error) ? `${input} ${result} ${error} ${outcome} ${name}` : undefined;
}

function repeatsIn(run: Run): Finding[] {
  if (run.tools.length < MIN_REPEATS) return [];
  const seen = new Set<string>();
  const loops: Tool[][] = [];
  const sinceProgress = new Map<string, Tool[]>();
  for (const tool of run.tools) {
    if (tool.outcome === 'ok' && WAITING_TOOL.test(tool.name)) continue;
    const signature = signatureOf(tool);
    // Anything that the agent has not done and seen before may be progress.
    if (signature === undefined || !seen.has(signature)) sinceProgress.clear();
    if (signature === undefined) continue;
    seen.add(signature);
    const alike = entry(sinceProgress, signature, (): Tool[] => []);
    if (alike.push(tool) === MIN_REPEATS) loops.push(alike);
  }
  return loops.map((calls) => {
    const message = `${calls[0]!.name} was called ${calls.length} times with the same arguments and the same result, and nothing new happened in between.`;
    return finding('repeated-call', run, message, calls);
  });
}

export const repeatedCall: Rule = (runs) => runs.flatMap(repeatsIn);
