import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** A project's folder is named after the workspace's path, with its punctuation replaced. */
const letters = (path: string): string => path.replace(/[^a-z0-9]/gi, '').toLowerCase();

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** The transcript of a conversation, if it is a subagent's. Its place is the only thing that names the parent. */
export function findSubagentTranscript(home: string, workspace: string, conversation: string): string | undefined {
  if (!/^[\w-]+$/.test(conversation)) return undefined;
  const projects = join(home, '.cursor', 'projects');
  return namesIn(projects)
    .filter((project) => letters(project) === letters(workspace))
    .map((project) => join(projects, project, 'agent-transcripts'))
    .flatMap((folder) => namesIn(folder).map((parent) => join(folder, parent, 'subagents', `${conversation}.jsonl`)))
    .find((path) => existsSync(path));
}
