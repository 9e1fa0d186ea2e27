import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { pathIdentity } from '../system/platform';
import { sha256 } from '../core/digest';
import { errorCode } from '../core/errors';
import { explained, notWritable, privateFolder } from '../system/disk';

export function stateDirectory(env: NodeJS.ProcessEnv, platform = process.platform): string {
  if (env.PANDA_HOME) return path.resolve(env.PANDA_HOME);
  const user = (platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
  if (platform === 'win32')
    return path.join(env.LOCALAPPDATA || path.join(user, 'AppData', 'Local'), 'panda');
  if (env.XDG_STATE_HOME && path.isAbsolute(env.XDG_STATE_HOME))
    return path.join(env.XDG_STATE_HOME, 'panda');
  if (platform === 'darwin') return path.join(user, 'Library', 'Application Support', 'panda');
  return path.join(user, '.local', 'state', 'panda');
}

/** The private state folder of the workspace with this canonical root, created if need be. */
export function workspaceHome(env: NodeJS.ProcessEnv, root: string): string {
  const identity = pathIdentity(root);
  const name = path
    .basename(identity)
    .replace(/[^\w-]+/g, '_')
    .slice(0, 24);
  const home = path.join(stateDirectory(env), 'workspaces', `${name}-${sha256(identity).slice(0, 12)}`);
  try {
    mkdirSync(path.join(home, 'runs'), { recursive: true, mode: privateFolder });
  } catch (error) {
    // On a read-only disk, making nested folders can fail as if their parent were missing.
    throw errorCode(error) === 'ENOENT'
      ? notWritable(stateDirectory(env))
      : explained(error, stateDirectory(env));
  }
  return home;
}
