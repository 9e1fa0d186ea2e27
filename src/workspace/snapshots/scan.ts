import path from 'node:path';
import { splitRecords, type Git } from '../git/command';

/** `raw` holds the name's bytes, for the way back to git; `path` is for everything else. */
export interface ScannedFile {
  raw: string;
  path: string;
}

/** How the working files differ from an index. Folders end in a slash. */
export interface Scan {
  modified: ScannedFile[];
  deleted: ScannedFile[];
  /** A folder here is a repository of its own. */
  untracked: ScannedFile[];
  ignored: string[];
  unmerged: string[];
}

export function diskName(root: string, { raw }: ScannedFile): Buffer {
  return Buffer.concat([Buffer.from(root + path.sep), Buffer.from(raw, 'latin1')]);
}

export async function scanFiles(git: Git): Promise<Scan> {
  const options = ['--untracked-files=all', '--ignored=matching', '--ignore-submodules=all', '--no-renames'];
  // The index is private, so git may save what it learns about files that were only touched.
  const output = await git
    .at({ env: { GIT_OPTIONAL_LOCKS: '1' } })
    .bytes(['status', '--porcelain', '-z', ...options]);
  const scan: Scan = { modified: [], deleted: [], untracked: [], ignored: [], unmerged: [] };
  for (const record of splitRecords(output, 'latin1')) {
    const state = record.slice(0, 2);
    if (state.endsWith(' ')) continue;
    const raw = record.slice(3);
    const file = { raw, path: Buffer.from(raw, 'latin1').toString() };
    if (/U|AA|DD/.test(state)) scan.unmerged.push(file.path);
    if (state === '??') scan.untracked.push(file);
    else if (state === '!!') scan.ignored.push(file.path);
    // In a conflict, the letters describe the merge and not the disk.
    else if (state.endsWith('D') && state !== 'UD' && state !== 'DD') scan.deleted.push(file);
    else scan.modified.push(file);
  }
  return scan;
}
