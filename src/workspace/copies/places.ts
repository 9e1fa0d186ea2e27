import { mkdir, mkdtemp, realpath } from 'node:fs/promises';
import path from 'node:path';
import { textOf } from '../../system/disk';
import { removeAll, replaceFile, statOf } from '../../system/files';
import { shortTemporaryFolder } from '../../system/platform';

export interface CopyPlace {
  /** For Panda's own records of this copy. */
  slot: string;
  /** Holds the copy, and the links to what lies beside the workspace. */
  fence: string;
  root: string;
}

/** The copy lies this deep in its slot, under the workspace's own last names, so that `../x` has a place. */
const DEPTH = 3;

const recordIn = (slot: string): string => path.join(slot, 'short', 'place');

/** Beside the rest of Panda's state, where it outlives a restart and can share blocks with the workspace. */
export function usualPlace(slot: string, workspace: string): CopyPlace {
  const fence = path.join(slot, 'files');
  return { slot, fence, root: path.join(fence, ...workspace.split(path.sep).slice(1).slice(-DEPTH)) };
}

export async function shortPlace(usualSlot: string, workspace: string): Promise<CopyPlace> {
  const slot = path.dirname(recordIn(usualSlot));
  let fence = await shortFolderOf(usualSlot);
  if (fence === null) {
    await removeAll(slot);
    await mkdir(slot);
    fence = await realpath(await mkdtemp(path.join(shortTemporaryFolder(), 'pd')));
    await replaceFile(recordIn(usualSlot), fence);
  }
  return { slot, fence, root: path.join(fence, path.basename(workspace).replace(/\s/g, '_') || 'root') };
}

/** Null once the system has cleared it away. Anyone may then take its name, so it must still be the user's alone. */
export async function shortFolderOf(usualSlot: string): Promise<string | null> {
  const folder = await textOf(recordIn(usualSlot));
  const stats = folder && /^pd\w{6}$/.test(path.basename(folder)) ? await statOf(folder) : null;
  const isOwn = !process.getuid || (stats?.uid === process.getuid() && (stats.mode & 0o77) === 0);
  return stats?.isDirectory() && isOwn ? folder : null;
}
