import path from 'node:path';
import { homeFolder } from '../../system/executables';
import { createGit, gitEnvironment, splitRecords } from './command';

export interface HookPlaces {
  root: string;
  /** The git folder that all worktrees share. */
  common: string;
  /** Where git looks for hooks. */
  hooks: string;
}

export async function hookPlaces(root: string, env: NodeJS.ProcessEnv): Promise<HookPlaces> {
  const git = createGit({ cwd: root, env: gitEnvironment(env), signal: new AbortController().signal });
  const common = path.resolve(root, await git.text(['rev-parse', '--git-common-dir']));
  // The last value is the one with which Panda turns hooks off for its own calls.
  const own = splitRecords(await git.bytes(['config', '-z', '--get-all', 'core.hooksPath'])).at(-2);
  const hooks = own
    ? path.resolve(
        root,
        own.replace(/^~(?=\/)/, () => homeFolder(env)),
      )
    : path.join(common, 'hooks');
  return { root, common, hooks };
}
