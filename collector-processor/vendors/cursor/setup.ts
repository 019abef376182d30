import { join } from 'node:path';
import { emptyPlan, setEach, type Machine, type Plan, type Setup, type Target } from '../setup';
import { addHooks, commandLine } from '../setup-hooks';

/** `subagentStart` is the only one that asks for a permission. `postToolUse` has all that `preToolUse` has. */
const EVENTS = [
  'beforeSubmitPrompt',
  'postToolUse',
  'postToolUseFailure',
  'subagentStart',
  'subagentStop',
  'afterAgentResponse',
  'stop',
];

const folder = ({ home }: Machine): string => join(home, '.cursor');

export const cursorSetup: Setup = { id: 'cursor', label: 'Cursor', program: 'cursor-agent', folder, plan };

function plan(target: Target): Plan {
  const path = join(target.project ? join(target.project, '.cursor') : folder(target), 'hooks.json');
  const version = setEach([], { version: target.read(path).version ?? 1 });
  // A missing program must fail: Cursor carries on after a failure, but can block on a success with no reply.
  const hooks = addHooks(EVENTS, () => ({ command: commandLine(target), timeout: 5 }));
  return { ...emptyPlan(), files: [{ path, changes: [...version, ...hooks] }] };
}
