import { entry } from '../../record/collections';
import type { Step } from './trace';
import type { TurnSteps } from './turns';

/** The main agent or a subagent, with the steps that are its own. */
export interface Run {
  key: string;
  /** Its own span first, then spans that only wrap or repeat it. Empty if none has arrived. */
  spans: Step[];
  name?: string;
  parent?: Run;
  launcher?: Step;
  /** It was put in its turn by time. */
  loose?: boolean;
  calls: Step[];
  logScopes: string[];
}

interface Position {
  step: Step;
  run: Run;
  /** The nearest call above the step, within its run. */
  call?: Step;
  launcher?: Step;
  loose?: boolean;
}

const isModelCall = ({ data }: Step): boolean => data.kind === 'llm' || data.kind === 'embedding';

function startsRun({ step: { data }, run, launcher, loose }: Position): boolean {
  const role = run.spans[0]?.data.role ?? (run.parent ? 'subagent' : 'main');
  const differs = (data.role ?? role) !== role || (data.agent ?? run.name) !== run.name;
  if (data.kind === 'tagged') return differs;
  if (data.kind !== 'agent') return false;
  // A client's span around the agent's own has the same name and nothing in between.
  const wrapped = run.spans.at(-1)?.children;
  return (
    differs ||
    !!launcher ||
    !!loose ||
    !!data.assembled ||
    (!!data.role && data.role !== 'main') ||
    wrapped?.length !== 1
  );
}

/** Two layers of instrumentation report one call twice. Of model calls the inner ones are kept: they are the attempts. */
function isRepeat({ step, call }: Position): boolean {
  const { data } = step;
  if (data.kind === 'tool') {
    return (
      call?.data.kind === 'tool' &&
      call.data.tool === data.tool &&
      (data.nativeId ?? call.data.nativeId) === call.data.nativeId
    );
  }
  const inner = step.children.filter((child) => child.data.kind === data.kind);
  if (inner.length && (!data.usage || inner.some((child) => child.data.usage))) return true;
  return call?.data.kind === data.kind && data.outcome === 'ok' && !data.usage;
}

/** A turn's runs: the main agent first, and parents before their children. */
export function runsOf({ root, loose }: TurnSteps, key: string): Run[] {
  const name = (root ?? loose.find(({ data }) => data.kind !== 'agent' && (data.role ?? 'main') === 'main'))?.data
    .agent;
  const main: Run = { key, name, spans: root ? [root] : [], calls: [], logScopes: [...(root?.logScopes ?? [])] };
  const runs = [main];
  const start = (run: Omit<Run, 'calls' | 'logScopes'>): Run =>
    runs[runs.push({ ...run, calls: [], logScopes: [] }) - 1]!;

  // A call that names another agent than the main one is that of a subagent whose span has not ended.
  const unfinished = new Map<string, Run>();
  function ownerOf({ data, missing }: Step): Run {
    const isOthers = data.role ? data.role !== 'main' : name !== undefined && (data.agent ?? name) !== name;
    if (missing === undefined || !isOthers || data.kind === 'agent') return main;
    return entry(unfinished, missing, () =>
      start({ key: missing, name: data.agent, spans: [], parent: main, loose: true }),
    );
  }

  const queue: Position[] = (root?.children ?? []).map((step) => ({ step, run: main }));
  for (const step of loose) queue.push({ step, run: ownerOf(step), loose: true });
  for (const position of queue) {
    const { step } = position;
    let { run, call, launcher } = position;
    if (startsRun(position)) {
      run = start({ key: step.id, name: step.data.agent, spans: [step], parent: run, launcher, loose: position.loose });
      call = launcher = undefined;
    } else if (step.data.kind === 'agent') {
      run.spans.push(step);
    } else if ((step.data.kind === 'tool' || isModelCall(step)) && !step.data.placeholder && !isRepeat(position)) {
      run.calls.push(step);
      call = step;
      if (step.data.kind === 'tool') launcher = step;
    }
    for (const scope of step.logScopes) run.logScopes.push(scope);
    for (const child of step.children) queue.push({ step: child, run, call, launcher });
  }
  for (const run of runs) run.calls.sort((a, b) => a.fact.time - b.fact.time);
  return runs;
}
