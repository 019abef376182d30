import { join } from 'node:path';
import { emptyPlan, type Machine, type Plan, type Setup, type Target } from '../setup';
import { addHooks, quietCommandLine } from '../setup-hooks';

const TOOLS = ['read_code', 'write_code', 'run_command', 'mcp_tool_use'];
const EVENTS = [
  'pre_user_prompt',
  ...TOOLS.flatMap((tool) => [`pre_${tool}`, `post_${tool}`]),
  'post_cascade_response',
  'post_cascade_response_with_transcript',
];

const folder = ({ home }: Machine): string => join(home, '.codeium', 'windsurf');

export const windsurfSetup: Setup = { id: 'windsurf', label: 'Windsurf', program: 'windsurf', folder, plan };

function plan(target: Target): Plan {
  const command = quietCommandLine(target);
  const hook = { command, ...(target.platform === 'win32' && { powershell: command }), show_output: false };
  return { ...emptyPlan(), files: [{ path: hooksFile(target), changes: addHooks(EVENTS, () => hook) }] };
}

function hooksFile(target: Target): string {
  if (!target.project) return join(folder(target), 'hooks.json');
  // The editor is now Devin Desktop, and reads only this file if it is there.
  const devin = join(target.project, '.devin', 'hooks.json');
  return target.exists(devin) ? devin : join(target.project, '.windsurf', 'hooks.json');
}
