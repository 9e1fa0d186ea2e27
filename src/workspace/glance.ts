// Tells in a few milliseconds whether a checkout has changed. It uses no library, since loading one takes longer.
import { execFile } from 'node:child_process';
import { lstatSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { sha256 } from '../core/digest';

export interface Glance {
  root: string;
  /** The same again only if the working files, the branches and the stash are. Null where that is not known. */
  mark: string | null;
}

const mostFiles = 2000;
const settings = ['-c', 'core.fsmonitor=false', '-c', 'core.ignoreStat=false', '--no-optional-locks'];

/** Null outside a repository, and where git fails. */
export async function glanceAt(directory: string, inherited: NodeJS.ProcessEnv): Promise<Glance | null> {
  const env = Object.fromEntries(Object.entries(inherited).filter(([name]) => !/^GIT_(?!CONFIG)/.test(name)));
  // Windows would look for the program in the current folder first.
  const options = { cwd: path.dirname(process.execPath), env, maxBuffer: 2 ** 28, windowsHide: true };
  const git = async (...args: string[]): Promise<string> =>
    (await promisify(execFile)('git', ['-C', directory, ...settings, ...args], options)).stdout;
  try {
    const [places, status, listing] = await Promise.all([
      git('rev-parse', '--show-toplevel', '--absolute-git-dir', '--branches', '--glob=refs/stas[h]'),
      git(
        'status',
        '--porcelain=v2',
        '--branch',
        '--no-ahead-behind',
        '-z',
        '-uall',
        '--no-renames',
        '--ignore-submodules=none',
      ),
      git('ls-files', '-v', '-z', '--full-name', ':/'),
    ]);
    const [top = '', gitFolder = ''] = places.split('\n');
    const root = realpathSync.native(top);
    const files = [
      ...status.matchAll(/(?<=^|\0)(?:1(?: \S+){7}|u(?: \S+){9}|\?) ([^\0]+)/g),
      // Git's status passes over files that are assumed unchanged.
      ...listing.matchAll(/(?<=^|\0)[a-zS] ([^\0]+)/g),
    ].map(([, file = '']) => path.join(root, file));
    if (files.length > mostFiles) return { root, mark: null };
    const stamps = [...files, path.join(gitFolder, 'logs', 'HEAD')].map(stampOf);
    return { root, mark: stamps.includes(null) ? null : sha256([places, status, ...stamps].join('\0')) };
  } catch {
    return null;
  }
}

/** Null for a repository inside this one, and for a name that is not UTF-8. */
function stampOf(file: string): string | null {
  const stats = lstatSync(file, { bigint: true, throwIfNoEntry: false });
  if (stats?.isDirectory() || file.includes('\uFFFD')) return null;
  return stats ? [file, stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join() : '';
}
