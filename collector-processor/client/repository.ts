import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readText } from './files';

export interface Repository {
  repository?: string;
  branch?: string;
}

/** Reads Git's own files: a hook has no time to start `git`, which may not be on the agent's PATH either. */
export function repositoryOf(folder: string): Repository {
  try {
    const root = projectRoot(folder);
    return root ? describe(gitFolderOf(root)) : {};
  } catch {
    // A folder that we may not read has no known repository.
    return {};
  }
}

/** The nearest folder, at or above this one, that has a `.git`. */
export function projectRoot(start: string): string | undefined {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}

/** In a worktree or a submodule, `.git` is a file that names the real folder. */
function gitFolderOf(root: string): string {
  const dotGit = join(root, '.git');
  const link = statSync(dotGit).isFile() && /^gitdir: (.+)/.exec(readText(dotGit) ?? '')?.[1];
  return link ? resolve(root, link.trim()) : dotGit;
}

function describe(gitFolder: string): Repository {
  const shared = resolve(gitFolder, readText(join(gitFolder, 'commondir'))?.trim() ?? '.');
  const remote = remoteOf(readText(join(shared, 'config')) ?? '');
  const repository =
    (remote && repositoryName(remote)) || basename(basename(shared) === '.git' ? dirname(shared) : shared, '.git');
  // A repository in the reftable format has `.invalid` here, and no branch name starts with a dot.
  const branch = /^ref: refs\/heads\/([^.\s]\S*)/.exec(readText(join(gitFolder, 'HEAD')) ?? '')?.[1];
  return { repository, ...(branch && { branch }) };
}

/** The URL of `origin`, else of the first remote. */
function remoteOf(config: string): string | undefined {
  const urlOf = (name: string): string | undefined =>
    new RegExp(`^[ \\t]*\\[remote "${name}"\\][^[]*?^[ \\t]*url[ \\t]*=[ \\t]*"?([^"\\r\\n]+)`, 'im').exec(config)?.[1];
  return urlOf('origin') ?? urlOf('[^"]*');
}

/** The path alone, such as `acme/shop`: the same over SSH and HTTPS, and free of credentials. */
export function repositoryName(remote: string): string {
  const afterCredentials = remote.slice(remote.lastIndexOf('@') + 1).trim();
  const isUrl = /^[\w+]+:\/\//.test(remote) && !remote.startsWith('file:');
  const isScp = !remote.includes('://') && /^[^/\\]{2,}:/.test(afterCredentials);
  const address = afterCredentials.replace(/^[\w+]+:\/\//, '').replace(/[?#].*/, '');
  const parts = address.split(isScp ? /[:/]/ : /[/\\]/).filter(Boolean);
  return (isUrl || isScp ? parts.slice(1) : parts.slice(-1)).join('/').replace(/\.git$/, '');
}
