// Pairs the runs of child sessions with the `task` calls that launched them.
import { countWhile, entry, groupBy } from '../../record/collections';
import type { Run } from './runs';
import type { Session, Tool } from './sessions';

/** The `task` calls that name each child session, in order. */
export function launchesByChild(sessions: Iterable<Session>): Map<string | undefined, Tool[]> {
  const tasks = [...sessions].flatMap(({ tools }) => tools.filter(({ task }) => task?.child));
  return groupBy(
    tasks.sort((a, b) => a.start - b.start),
    ({ task }) => task?.child,
  );
}

export function promptOf({ prompts, calls }: Run): Tool['input'] {
  const texts = [...(prompts[0]?.texts.values() ?? [])].sort((a, b) => (a.part < b.part ? -1 : 1));
  return (
    texts.find(({ text }) => text)?.text ??
    prompts[0]?.requestText ??
    calls.flatMap(({ attempts }) => attempts).find(({ data }) => data.prompt)?.data.prompt
  );
}

/** Each run takes an unused call that came before it: one with its own prompt, or else the latest. */
export function pairLaunches(runs: readonly Run[], launches: readonly Tool[]): Map<Run, Tool> {
  const pairs = new Map<Run, Tool>();
  const used = new Set<Tool | undefined>();
  const waiting: Tool[] = [];
  const byPrompt = new Map<string | undefined, Tool[]>();
  const take = (tools: Tool[] = []): Tool | undefined => {
    while (tools.length && used.has(tools.at(-1))) tools.pop();
    return tools.pop();
  };
  let seen = 0;
  for (const run of runs) {
    // The first run always has the first call, whatever the clocks say.
    const begun = Math.max(
      countWhile(launches, ({ start }) => start <= run.start),
      Math.min(1, launches.length),
    );
    for (; seen < begun; seen++) {
      waiting.push(launches[seen]!);
      entry(byPrompt, launches[seen]!.task?.prompt, (): Tool[] => []).push(launches[seen]!);
    }
    const launch = take(byPrompt.get(promptOf(run))) ?? take(waiting);
    if (launch) pairs.set(run, launch);
    used.add(launch);
  }
  return pairs;
}
