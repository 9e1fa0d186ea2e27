import { realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { InputError, messageOf } from '../core/errors';
import { ifPresent } from '../system/disk';
import { pathInside } from '../system/files';
import { createGit, gitEnvironment, GitError } from './git/command';

export interface WorkspaceLocation {
  /** Canonical and absolute: the top of the repository or linked worktree, else the folder itself. */
  root: string;
  /** The given directory, relative to the root. */
  folder: string;
  isRepository: boolean;
}

export async function locateWorkspace(directory: string, env: NodeJS.ProcessEnv): Promise<WorkspaceLocation> {
  const cwd = await ifPresent(realpath(path.resolve(directory)));
  if (cwd === null || !(await stat(cwd)).isDirectory()) {
    throw new InputError('no_folder', `${directory} is not a folder. Name the project's folder.`);
  }
  const git = createGit({ cwd, env: gitEnvironment(env), signal: new AbortController().signal });
  try {
    const top = (await git.bytes(['rev-parse', '--show-toplevel'])).toString().replace(/\n$/, '');
    const root = await realpath(top);
    const folder = pathInside(root, cwd) ?? '';
    // The enclosing repository would give an empty snapshot of a folder that it ignores.
    const ignored = folder !== '' && (await git.text(['check-ignore', '.'], { allow: [1] })) !== '';
    const tracked = ignored && (await git.text(['ls-files'])) !== '';
    return ignored && !tracked
      ? { root: cwd, folder: '', isRepository: false }
      : { root, folder, isRepository: true };
  } catch (error) {
    if (/not a git repository \(or any/.test(messageOf(error))) {
      return { root: cwd, folder: '', isRepository: false };
    }
    throw explain(error, cwd);
  }
}

function explain(error: unknown, cwd: string): unknown {
  if (!(error instanceof GitError)) return error;
  if (error.cause === 'ENOENT' || /is not recognized as/.test(error.message)) {
    return new InputError('no_git', 'Git was not found on the PATH. Install git, then try again.');
  }
  const foreign = /(?:dubious ownership in repository at|unsafe repository \()\s*'(.+?)'/.exec(error.message);
  if (foreign) {
    const root = foreign[1] ?? cwd;
    return new InputError(
      'no_git',
      `Git reports dubious ownership: ${root} belongs to another user. If you trust it, run: git config --global --add safe.directory "${root}"`,
    );
  }
  if (/must be run in a work tree/.test(error.message)) {
    return new InputError('no_folder', `${cwd} holds git's own data, not working files. Name a checkout.`);
  }
  return new InputError('no_git', `Git cannot read ${cwd} (${error.message}). Make "git status" work there.`);
}

/** Whether two checkouts are worktrees of one repository. */
export async function shareRepository(one: string, other: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  const commonFolder = async (cwd: string): Promise<string> => {
    const git = createGit({ cwd, env: gitEnvironment(env), signal: new AbortController().signal });
    return realpath(path.resolve(cwd, await git.text(['rev-parse', '--git-common-dir'])));
  };
  return (await commonFolder(one)) === (await commonFolder(other));
}
