// What differs between systems. Each function takes the platform, so that all of it can be tested on any one.
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '../core/errors';

export const isWindows = (platform = process.platform): boolean => platform === 'win32';

/** The editor spells a drive letter in lower case, and a terminal in upper case. */
export const pathIdentity = (file: string, platform = process.platform): string =>
  isWindows(platform) ? file.toLowerCase() : file;

/** A socket's path holds about 100 bytes, and the temporary folder of macOS takes half of them. */
export const shortTemporaryFolder = (platform = process.platform): string =>
  isWindows(platform) ? tmpdir() : '/tmp';

export function userCacheFolder(env: NodeJS.ProcessEnv, home: string, platform = process.platform): string {
  return platform === 'darwin'
    ? path.join(home, 'Library/Caches')
    : (env.XDG_CACHE_HOME ?? path.join(home, '.cache'));
}

/** Many projects cannot run under a path with a space, and macOS has one in its folder for state. */
export function folderForCopies(state: string, platform = process.platform): string {
  return platform === 'darwin' ? state.replace('/Library/Application Support/', '/Library/Caches/') : state;
}

/** Node shares blocks between copies only on Linux. On APFS, this command does. It takes `FROM/.` and `TO`. */
export const folderCloner = (platform = process.platform): string[] | null =>
  platform === 'darwin' ? ['/bin/cp', '-cRP'] : null;

const longestHoldMs = 3000;

/** On Windows a file cannot be renamed or replaced while a virus scanner or an indexer reads it. */
export async function despiteScanners<Result>(
  work: () => Promise<Result>,
  platform = process.platform,
): Promise<Result> {
  for (let waitMs = 10; ; waitMs *= 2) {
    try {
      return await work();
    } catch (error) {
      const isHeld = isWindows(platform) && ['EPERM', 'EBUSY', 'EACCES'].includes(errorCode(error) ?? '');
      if (!isHeld || waitMs > longestHoldMs) throw error;
      await sleep(waitMs);
    }
  }
}
